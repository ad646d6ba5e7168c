#include "ui/review/tooth_chart.h"

#include "core/base/qt/convert.h"
#include "core/domain/fdi.h"
#include "core/domain/implant_verdict.h"
#include "core/features/review/clinical_wording.h"
#include "ui/common/theme.h"
#include "ui/review/review_session.h"

#include <QHelpEvent>
#include <QPainter>
#include <QTextDocument>
#include <QToolTip>

namespace pantomo {
namespace {
constexpr int legendHeight = 16;
}

ToothChart::ToothChart(ReviewSession& session) : session_(session) {
    setObjectName("toothChart");
    setAccessibleName(tr("Tooth chart"));
    setMinimumWidth(420);
    connect(&session, &ReviewSession::changed, this, [this] {
        const CaseDocument* document = session_.document();
        chart_ = document != nullptr ? Odontogram(document->teeth(), document->review()) : Odontogram();
    });
    connect(&session, &ReviewSession::selectionChanged, this, &ToothChart::showSelection);
}

void ToothChart::setDeciduousShown(bool isShown) {
    isDeciduousShown_ = isShown;
    showSelection();
}

void ToothChart::showSelection() {
    const int tooth = session_.selection().tooth;
    chart_.setDeciduousForced(isDeciduousShown_ || fdi::isDeciduous(siteOf(tooth)));
    setAccessibleDescription(tooth != 0 ? describeSite(siteOf(tooth)) : QString());
    update();
}

QRectF ToothChart::chartArea() const {
    const double tall = height() - legendHeight - 2;
    const double wide = std::min(width() - 8.0, tall * Odontogram::aspect * 1.25);
    return {(width() - wide) / 2, 0, wide, tall};
}

void ToothChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    chart_.paint(painter, chartArea(), session_.notation(), theme::text, session_.selection().tooth);
    paintLegend(painter);
}

void ToothChart::paintLegend(QPainter& painter) const {
    const SymbolPalette palette(theme::text);
    const std::array<std::tuple<ToothMark, QColor, QString>, 5> entries = {
        {{ToothMark::Proposed, {}, tr("to review")},
         {ToothMark::None, palette.disease, tr("disease")},
         {ToothMark::None, palette.treatment, tr("existing treatment")},
         {ToothMark::Confirmed, {}, tr("other finding")},
         {ToothMark::Unsure, {}, tr("unsure")}}};
    constexpr int markWidth = 14;
    constexpr int gap = 10;
    QFont small = font();
    small.setPixelSize(11);
    painter.setFont(small);
    painter.setPen(theme::muted);
    int total = 0;
    for (const auto& [mark, colour, text] : entries)
        total += markWidth + painter.fontMetrics().horizontalAdvance(text) + gap;
    QRectF place(std::max(0, width() - total) / 2.0, height() - legendHeight, width(), legendHeight);
    for (const auto& [mark, colour, text] : entries) {
        if (colour.isValid())
            painter.fillRect(QRectF(place.left(), place.center().y() - 4.5, 9, 9), colour);
        paintMark(painter, mark, {place.left() + 5, place.center().y()}, 4.5);
        painter.drawText(place.translated(markWidth, 0), Qt::AlignVCenter, text);
        place.translate(markWidth + painter.fontMetrics().horizontalAdvance(text) + gap, 0);
    }
}

void ToothChart::mousePressEvent(QMouseEvent* event) {
    if (const int site = chart_.findSite(event->position(), chartArea()); site != 0)
        session_.selectSite(site);
}

QString ToothChart::describeSite(int site) const {
    QStringList lines{toQt(toothLabel(site, session_.notation()) + "  " + toothDescription(site))};
    if (const CaseDocument* document = session_.document()) {
        for (const ToothKind kind : {ToothKind::Natural, ToothKind::Implant, ToothKind::Supernumerary})
            lines << toQt(describeToothFindings(document->review(), toothId(site, kind), session_.conditions()));
        if (document->review().verdict({site, missingTooth}) == Verdict::Present)
            lines << toQt(session_.conditionName(missingTooth));
        if (readCharting(document->review(), site).prosthesis == Prosthesis::Implant ||
            document->review().verdict({toothId(site, ToothKind::Implant), implantFinding}) == Verdict::Present)
            lines << toQt(session_.conditionName(implantFinding));
        lines.removeAll(QString());
        for (const Finding& finding : session_.unreviewed())
            if (siteOf(finding.tooth) == site)
                lines << tr("%1: not reviewed").arg(toQt(session_.conditionName(finding.condition)));
    }
    return lines.join('\n');
}

bool ToothChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const int site = chart_.findSite(help->pos(), chartArea());
    QToolTip::showText(help->globalPos(), site != 0 ? Qt::convertFromPlainText(describeSite(site)) : QString(), this);
    return true;
}

} // namespace pantomo
