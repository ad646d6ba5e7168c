#include "ui/review/findings_table.h"

#include "core/base/qt/convert.h"
#include "core/domain/implant_verdict.h"
#include "core/imaging/overlay/findings_overlay.h"
#include "core/imaging/overlay/tooth_marks.h"
#include "ui/common/theme.h"
#include "ui/common/tr.h"
#include "ui/review/review_session.h"

#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QTextDocument>

namespace pantomo {
namespace {

/// Draws a probability as a bar with its threshold, and a verdict with its mark.
class FindingDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, option.palette.highlight());
        const auto colour = index.data(Qt::ForegroundRole).value<QColor>();
        QRectF area = option.rect.adjusted(6, 0, -2, 0);
        if (const QVariant probability = index.data(FindingsModel::ProbabilityRole); probability.isValid()) {
            const QRectF bar(area.left(), area.center().y() - 3,
                             area.width() - painter->fontMetrics().horizontalAdvance("99%*") - 8, 6);
            painter->fillRect(bar, theme::border);
            painter->fillRect(QRectF(bar.topLeft(), QSizeF(bar.width() * probability.toDouble(), 6)), colour);
            const double threshold = bar.left() + bar.width() * index.data(FindingsModel::ThresholdRole).toDouble();
            painter->fillRect(QRectF(threshold, bar.top() - 3, 1, 12), theme::text);
            area.setLeft(bar.right() + 5);
        } else if (const auto mark = static_cast<ToothMark>(index.data(FindingsModel::MarkRole).toInt());
                   mark != ToothMark::None) {
            paintMark(*painter, mark, {area.left() + 4, area.center().y()}, 4.5);
            area.setLeft(area.left() + 14);
        }
        if (const QVariant swatch = index.data(Qt::DecorationRole); swatch.isValid()) {
            painter->fillRect(QRectF(area.left(), area.center().y() - 4, 8, 8), swatch.value<QColor>());
            area.setLeft(area.left() + 13);
        }
        QFont font = option.font;
        font.setItalic(index.column() == FindingsModel::Model && !index.data(FindingsModel::ProbabilityRole).isValid());
        painter->setFont(font);
        painter->setPen(colour);
        painter->drawText(
            area, Qt::AlignVCenter,
            painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideRight, qRound(area.width())));
    }
};

/// In the order of Verdict.
QStringList listVerdictWords(bool isEmptySite) {
    return isEmptySite ? QStringList{FindingsModel::tr("Missing", "tooth"), tr("Not missing"), tr("Unsure")}
                       : QStringList{tr("Present"), tr("Absent"), tr("Unsure")};
}

int measureVerdictColumn(const QFontMetrics& metrics, bool isEmptySite) {
    constexpr int markAndMarginWidth = 25;
    int width = metrics.horizontalAdvance(tr("to review"));
    for (const QString& word : listVerdictWords(isEmptySite))
        width = std::max(width, metrics.horizontalAdvance(word));
    return width + markAndMarginWidth;
}

QColor faint() {
    QColor colour = theme::muted;
    colour.setAlpha(215);
    return colour;
}

} // namespace

QString describeReliability(const std::optional<ConditionReliability>& reliability) {
    if (!reliability)
        return tr("Sensitivity and precision are unknown, because this model is not installed.");
    const auto formatMetric = [](std::optional<double> value, double scale, int decimalCount) {
        return value ? QLocale().toString(*value * scale, 'f', decimalCount) : QString("–");
    };
    return (reliability->tunedOnThem
                ? tr("Sensitivity %1%, precision %2%, MCC %3, on the teeth that set the threshold (%4 positive). "
                     "Expect less on yours.")
                : tr("Sensitivity %1%, precision %2%, MCC %3, on held-out teeth (%4 positive)."))
        .arg(formatMetric(reliability->sensitivity, 100, 0), formatMetric(reliability->precision, 100, 0),
             formatMetric(reliability->mcc, 1, 2))
        .arg(reliability->positives);
}

FindingsModel::FindingsModel(ReviewSession& session, QObject* parent)
    : QAbstractTableModel(parent), session_(session) {}

void FindingsModel::refresh() {
    if (std::vector<std::string> conditions = session_.selectableConditions(); conditions != conditions_) {
        beginResetModel();
        conditions_ = std::move(conditions);
        endResetModel();
    } else if (!conditions_.empty()) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    }
}

int FindingsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(conditions_.size());
}

int FindingsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant FindingsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Condition"), tr("Model"), tr("You")}.value(section);
}

QVariant FindingsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const std::string& condition = conditions_.at(index.row());
    if (role == ConditionRole)
        return toQt(condition);
    return index.column() == Name    ? nameData(condition, role)
           : index.column() == Model ? modelData(condition, role)
                                     : readerData(condition, role);
}

bool FindingsModel::isProposed(const std::string& condition) const {
    return std::ranges::count(proposedFindings(session_.document()->teeth()),
                              Finding{session_.selection().tooth, condition}) > 0;
}

QVariant FindingsModel::nameData(const std::string& condition, int role) const {
    const Finding finding{session_.selection().tooth, condition};
    const bool labelled = session_.document()->label(finding, LabelSource::Report) != nullptr ||
                          session_.document()->label(finding, LabelSource::Imported) != nullptr;
    const QString name = toQt(session_.conditionName(condition));
    if (role == Qt::DisplayRole)
        return labelled ? "¶ " + name : name;
    if (role == Qt::ForegroundRole)
        return labelled ? theme::accent : theme::text;
    const auto known = std::ranges::find(session_.conditions(), condition, &Condition::id);
    if (known != session_.conditions().end() && role == Qt::ToolTipRole)
        return Qt::convertFromPlainText(name + '\n' + toQt(known->definition), Qt::WhiteSpaceNormal);
    if (known != session_.conditions().end() && role == Qt::DecorationRole)
        return QColor(known->colour);
    if (condition == implantFinding && role == Qt::DecorationRole)
        return getFindingColour(ConditionCatalog(), condition);
    return {};
}

QVariant FindingsModel::modelData(const std::string& condition, int role) const {
    const Tooth* tooth = session_.selectedTooth();
    const Prediction* prediction = tooth != nullptr ? tooth->prediction(condition) : nullptr;
    if (role == Qt::ForegroundRole)
        return isProposed(condition) ? theme::warning : prediction != nullptr ? theme::muted : faint();
    if (prediction == nullptr) {
        if (role != Qt::DisplayRole)
            return {};
        if (isProposed(condition))
            return condition == implantFinding ? tr("outlined") : tr("none found");
        return session_.document()->hidesPredictions() ? tr("hidden") : tr("not assessed");
    }
    if (role == Qt::DisplayRole)
        return (prediction->experimental ? tr("%1%*") : tr("%1%"))
            .arg(std::min(99, qRound(prediction->probability * 100)));
    if (role == Qt::ToolTipRole)
        return describeReliability(session_.findReliability(*prediction));
    if (role == ProbabilityRole || role == ThresholdRole)
        return role == ProbabilityRole ? prediction->probability : prediction->threshold;
    return {};
}

QVariant FindingsModel::readerData(const std::string& condition, int role) const {
    const auto verdict = session_.document()->review().verdict({session_.selection().tooth, condition});
    const ToothMark mark = verdict ? markOf(*verdict) : isProposed(condition) ? ToothMark::Proposed : ToothMark::None;
    if (role == MarkRole)
        return static_cast<int>(mark);
    if (role == Qt::ForegroundRole)
        return mark == ToothMark::None ? faint() : theme::legible(markColour(mark));
    if (!verdict && (role == Qt::AccessibleTextRole || role == Qt::ToolTipRole))
        return tr("not reviewed");
    if (role != Qt::DisplayRole)
        return {};
    const QStringList words = listVerdictWords(condition == missingTooth);
    return verdict ? words.value(static_cast<int>(*verdict)) : mark == ToothMark::Proposed ? tr("to review") : "–";
}

QSize FindingsTable::sizeHint() const {
    constexpr int swatchAndMarginWidth = 28;
    return {nameWidth_ + swatchAndMarginWidth + columnWidth(FindingsModel::Model) + columnWidth(FindingsModel::Reader),
            QTableView::sizeHint().height()};
}

FindingsTable::FindingsTable(ReviewSession& session) {
    for (const Condition& condition : session.conditions())
        nameWidth_ = std::max(nameWidth_, fontMetrics().horizontalAdvance(toQt(condition.name)));
    setObjectName("findings");
    setAccessibleName(tr("Conditions of the selected tooth"));
    auto* findings = new FindingsModel(session, this);
    setModel(findings);
    setItemDelegate(new FindingDelegate(this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(0);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionResizeMode(FindingsModel::Name, QHeaderView::Stretch);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setColumnWidth(FindingsModel::Model,
                   std::max(fontMetrics().horizontalAdvance(FindingsModel::tr("not assessed")) + 16, 88));
    setColumnWidth(FindingsModel::Reader, measureVerdictColumn(fontMetrics(), false));

    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this, &session](const QModelIndex& row) {
        if (!following_ && row.isValid())
            session.select(session.selection().tooth, row.data(FindingsModel::ConditionRole).toString().toStdString());
    });
    connect(&session, &ReviewSession::selectionChanged, this, [this, findings, &session] {
        const QScopedValueRollback guard(following_, true);
        findings->refresh();
        setColumnWidth(FindingsModel::Reader,
                       measureVerdictColumn(fontMetrics(), session.selection().condition == missingTooth));
        for (int row = 0; row < findings->rowCount(); ++row)
            if (findings->index(row, 0).data(FindingsModel::ConditionRole) == toQt(session.selection().condition))
                setCurrentIndex(findings->index(row, 0));
    });
}

} // namespace pantomo
