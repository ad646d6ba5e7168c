#include "ui/review/worklist_delegate.h"

#include "core/base/qt/convert.h"
#include "ui/common/theme.h"
#include "ui/review/worklist_model.h"

#include <QPainter>
#include <QTableView>
#include <QTimer>
#include <array>

namespace pantomo {
namespace {

std::pair<QString, QColor> getStatusText(const WorklistRow& row, const WorklistQuery& query) {
    // That nothing is left to review would tell an unaided reader what the model found.
    const CaseStatus status = query.unaided && row.status == CaseStatus::Reviewed ? CaseStatus::InProgress : row.status;
    QString text = toQt(describe(status));
    if (row.uncertainty && query.order == WorklistOrder::Uncertainty && !query.unaided)
        text += " · " + QLocale().toString(*row.uncertainty, 'f', 1);
    const std::array colours = {theme::muted, theme::muted,  theme::warning, theme::accent,
                                theme::good,  theme::accent, theme::warning};
    return {text, colours.at(static_cast<std::size_t>(status))};
}

} // namespace

WorklistDelegate::WorklistDelegate(QTableView* view) : QStyledItemDelegate(view), view_(view) {}

void WorklistDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const auto& model = *static_cast<const WorklistModel*>(index.model());
    const WorklistRow& row = model.at(index.row());
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected))
        painter->fillRect(option.rect, option.palette.highlight());
    painter->fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()), theme::window);
    const QRect area = option.rect.adjusted(6, 5, -4, -5);
    const QFontMetrics& metrics = option.fontMetrics;

    painter->setClipRect(option.rect);

    QFont nameFont = option.font;
    nameFont.setWeight(QFont::DemiBold);
    painter->setFont(nameFont);
    painter->setPen(theme::text);
    QString name = index.data().toString();
    if (row.patientName.empty() && row.patient.empty()) // a file name
        name = painter->fontMetrics().elidedText(name, Qt::ElideMiddle, area.width());
    QTextOption wrapping;
    wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    QRectF textArea(area.left(), area.top(), area.width(), view_->height());
    painter->drawText(textArea, name, wrapping);
    const int detailsTop = area.top() + qRound(painter->boundingRect(textArea, name, wrapping).height());
    painter->setFont(option.font);

    int lineTop = detailsTop;
    int textRight = area.left();
    const auto paintRuns = [&](const QList<std::pair<QString, QColor>>& runs) {
        int left = area.left();
        int lineHeight = metrics.height();
        for (const auto& [text, colour] : runs) {
            if (text.isEmpty())
                continue;
            if (left > area.left() && left + metrics.horizontalAdvance(text) > area.right()) {
                left = area.left();
                lineTop += lineHeight;
            }
            textArea.moveTopLeft(QPointF(left, lineTop));
            painter->setPen(colour);
            painter->drawText(textArea, text, wrapping);
            lineHeight = qRound(painter->boundingRect(textArea, text, wrapping).height());
            left += metrics.horizontalAdvance(text) + 8;
            textRight = std::max(textRight, left);
        }
        lineTop += lineHeight;
    };
    paintRuns(
        {row.date.empty() ? std::pair(QObject::tr("No date"), theme::muted) : std::pair(toQt(row.date), theme::text),
         {row.patientName.empty() ? QString() : toQt(row.patient), theme::muted}});
    const bool hasWarning = row.doubted && row.status != CaseStatus::Signed;
    paintRuns({getStatusText(row, model.query()),
               {model.getPriorCount(index.row()) > 0 ? QObject::tr("Prior") : QString(), theme::accent},
               {hasWarning ? QObject::tr("Check teeth") : QString(), theme::warning}});

    // The thumbnail gets only the room that the text leaves.
    const QRect frame(area.right() - metrics.height() * 4, detailsTop + 2, metrics.height() * 4, metrics.height() * 2);
    if (textRight <= frame.left()) {
        const auto thumbnail = index.data(Qt::DecorationRole).value<QPixmap>();
        painter->setRenderHint(QPainter::SmoothPixmapTransform);
        painter->drawPixmap(QStyle::alignedRect(Qt::LeftToRight, Qt::AlignRight | Qt::AlignVCenter,
                                                thumbnail.size().scaled(frame.size(), Qt::KeepAspectRatio), frame),
                            thumbnail);
    }
    painter->restore();
    if (const int rowHeight = lineTop - option.rect.top() + 7; rowHeight != option.rect.height())
        QTimer::singleShot(
            0, view_, [view = view_, rowIndex = index.row(), rowHeight] { view->setRowHeight(rowIndex, rowHeight); });
}

} // namespace pantomo
