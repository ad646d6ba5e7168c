#include "ui/reports/labels_page.h"

#include "core/base/qt/convert.h"
#include "ui/common/text_table.h"
#include "ui/reports/label_editor.h"
#include "ui/reports/reports_model.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QSplitter>

namespace pantomo {
namespace {
enum Column { ReportColumn, ToothColumn, ConditionColumn, SentenceColumn, CorrectionColumn };
}

LabelsPage::LabelsPage(ReportsModel& model)
    : model_(model), search_(new QLineEdit), filter_(new QComboBox),
      table_(new TextTable(
          tr("Labels"),
          {{tr("Report"), 19}, {tr("Tooth"), 7}, {tr("Condition"), 27}, {tr("Sentence"), 0}, {tr("Correction"), 11}},
          std::bind_front(&LabelsPage::cellText, this))),
      editor_(new LabelEditor(model)) {
    search_->setPlaceholderText(tr("Find a report, tooth or word"));
    search_->setAccessibleName(search_->placeholderText());
    search_->setClearButtonEnabled(true);
    filter_->setAccessibleName(tr("Condition to show"));
    filter_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    table_->setObjectName("labels");

    auto* controls = new QHBoxLayout;
    controls->addWidget(search_, 1);
    controls->addWidget(filter_);
    auto* list = new QWidget;
    auto* column = new QVBoxLayout(list);
    column->setContentsMargins({});
    column->addLayout(controls);
    column->addWidget(table_);
    auto* splitter = new QSplitter;
    splitter->addWidget(list);
    splitter->addWidget(editor_);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({980, 440});
    (new QVBoxLayout(this))->addWidget(splitter);

    const auto reload = [this] { showRows(ReportLabel(editor_->label())); };
    connect(&model_, &ReportsModel::changed, this, &LabelsPage::fillFilter);
    connect(&model_, &ReportsModel::changed, this, reload);
    connect(search_, &QLineEdit::textEdited, this, reload);
    connect(filter_, &QComboBox::activated, this, reload);
    connect(table_, &TextTable::currentRowChanged, this,
            [this] { editor_->showLabel(table_->currentRow() < 0 ? nullptr : &rows_.at(table_->currentRow())); });
    table_
        ->addAction(tr("Reject or restore the selected label"), QKeySequence::Delete, editor_,
                    &LabelEditor::toggleRejected)
        ->setShortcutContext(Qt::WidgetShortcut);
}

void LabelsPage::fillFilter() {
    if (filter_->count() == 0)
        filter_->addItem(tr("All conditions"));
    for (const Condition& condition : model_.conditions())
        if (filter_->findData(toQt(condition.id)) < 0)
            filter_->addItem(toQt(condition.name), toQt(condition.id));
}

QString LabelsPage::cellText(int row, int column) const {
    const ReportLabel& label = rows_.at(row);
    const ReportRecord& report = model_.overview().reports.at(label.report);
    if (column == ReportColumn)
        return toQt(report.name);
    if (label.condition.empty())
        return column != ConditionColumn                          ? QString()
               : report.method.empty() || !report.problem.empty() ? tr("(not read)")
                                                                  : tr("(no conditions)");
    switch (column) {
    case ToothColumn:
        return label.tooth == 0 ? "?" : QString::number(label.tooth);
    case ConditionColumn:
        return model_.conditionName(label.condition);
    case SentenceColumn:
        return toQt(label.evidence).simplified();
    default:
        return label.state == ReportLabel::State::Rejected ? tr("rejected")
               : label.state == ReportLabel::State::Added  ? tr("added")
                                                           : QString();
    }
}

void LabelsPage::showRows(const ReportLabel& selected) {
    const std::string condition = filter_->currentData().toString().toStdString();
    const QString words = search_->text().trimmed();
    const auto consider = [&](const ReportLabel& label, const ReportRecord& report) {
        if ((condition.empty() || label.condition == condition) &&
            (words.isEmpty() || toQt(report.name + '\n' + std::to_string(label.tooth) + '\n' + label.evidence)
                                    .contains(words, Qt::CaseInsensitive)))
            rows_.push_back(label);
    };
    rows_.clear();
    auto next = model_.overview().labels.begin();
    const auto end = model_.overview().labels.end();
    for (const auto& [id, report] : model_.overview().reports) {
        if (next == end || next->report != id)
            consider({{}, id}, report);
        for (; next != end && next->report == id; ++next)
            consider(*next, report);
    }
    const auto likeness = [&](const ReportLabel& row) {
        return row.report != selected.report         ? 0
               : row.tooth != selected.tooth         ? 1
               : row.condition != selected.condition ? 2
                                                     : 3;
    };
    table_->setRows(static_cast<int>(rows_.size()),
                    static_cast<int>(std::ranges::max_element(rows_, {}, likeness) - rows_.begin()));
}

void LabelsPage::showReport(Id report, int tooth) {
    search_->clear();
    filter_->setCurrentIndex(0);
    showRows({{tooth}, report});
    table_->setFocus();
}

} // namespace pantomo
