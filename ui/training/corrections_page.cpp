#include "ui/training/corrections_page.h"

#include "core/base/qt/convert.h"
#include "ui/common/project_job.h"
#include "ui/common/text_table.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QLabel>

namespace pantomo {

CorrectionsPage::CorrectionsPage(AppContext& context)
    : context_(context), advice_(theme::label({}, theme::Role::Muted)) {
    list_ = new TextTable(tr("Least certain radiographs"),
                          {{tr("Radiograph"), 40}, {tr("Doubt"), 12}, {tr("Warning"), 0}}, [this](int row, int column) {
                              const auto& [record, doubt, caution] = cases_.at(row);
                              return QStringList{toQt(record.name), QLocale().toString(doubt, 'f', 2),
                                                 toQt(describe(caution))}[column];
                          });
    list_->setObjectName("uncertain");
    advice_->setWordWrap(true);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(advice_);
    layout->addWidget(list_, 1);
    connect(list_, &TextTable::activated, this,
            [this](const QModelIndex& index) { emit context_.reviewRequested(cases_.at(index.row()).record.id, 0); });
    connect(&context, &AppContext::projectChanged, this, [this] { stale_ = true; });
}

void CorrectionsPage::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    if (!stale_)
        return;
    using Cases = std::vector<training::UncertainCase>;
    startProjectJob<Cases>(
        context_, tr("Finding the least certain radiographs"), this,
        [](Project& project, const Progress& progress, const Failed&) {
            return training::leastCertain(project, progress);
        },
        [this](const Cases& cases) {
            stale_ = false;
            cases_ = cases;
            list_->setRows(static_cast<int>(cases_.size()), 0);
            advice_->setText(
                cases_.empty()
                    ? tr("No analysed radiograph is waiting for correction. Import more under Review.")
                    : tr("The segmenter is least certain of the first of these. Press Enter to open one, and correct "
                         "its teeth or sign it off. Then start a run that trains the segmenter."));
        },
        Jobs::Kind::Refresh);
}

} // namespace pantomo
