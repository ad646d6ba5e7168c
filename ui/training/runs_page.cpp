#include "ui/training/runs_page.h"

#include "core/base/qt/convert.h"
#include "ui/common/action_button.h"
#include "ui/common/app_context.h"
#include "ui/common/project_job.h"
#include "ui/common/text_table.h"
#include "ui/common/theme.h"
#include "ui/training/new_run_dialog.h"
#include "ui/training/run_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QStackedWidget>

namespace pantomo {

RunsPage::RunsPage(AppContext& context, QMenu& menu)
    : context_(context), view_(new RunView(context)), stack_(new QStackedWidget) {
    makeActions(menu);
    list_ =
        new TextTable(tr("Runs"), {{tr("Run"), 8}, {tr("Trains"), 12}, {tr("State"), 0}}, [this](int row, int column) {
            const training::Run& run = runs_.at(row);
            return QStringList{toQt(run.name()), run.isSegmenter() ? tr("Segmenter") : tr("Conditions"),
                               stateOf(run)}[column];
        });
    list_->setObjectName("runs");
    list_->setFixedWidth(list_->fontMetrics().averageCharWidth() * 42);

    QLabel* invitation = theme::label(
        tr("Train on this project's own radiographs. The conditions are learnt from reviewed findings, imported labels "
           "and reports; the segmenter from corrected teeth. The radiographs stay on this computer.\n\n"
           "Choose “New run” to begin."),
        theme::Role::Muted);
    invitation->setWordWrap(true);
    invitation->setAlignment(Qt::AlignCenter);
    invitation->setMargin(120);
    stack_->addWidget(invitation);
    stack_->addWidget(view_);

    auto* buttons = new QHBoxLayout;
    for (QAction* action : {new_, stop_, resume_, delete_})
        buttons->addWidget(buttonFor(action));
    theme::setRole(buttons->itemAt(0)->widget(), theme::Role::Primary);
    buttons->addStretch();
    auto* row = new QHBoxLayout;
    row->addWidget(list_);
    row->addWidget(stack_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(buttons);
    layout->addLayout(row, 1);

    connect(list_, &TextTable::currentRowChanged, this, &RunsPage::showSelected);
    connect(&process_, &training::RunProcess::ended, this, [this](const QString& failure) {
        if (!failure.isEmpty())
            context_.showError(failure);
        refresh();
    });
    refresh();
}

void RunsPage::makeActions(QMenu& menu) {
    new_ = menu.addAction(tr("&New run…"), Qt::CTRL | Qt::Key_T, this, &RunsPage::askForRun);
    stop_ = menu.addAction(tr("&Stop"), Qt::CTRL | Qt::Key_Period, this, [this] {
        process_.stop();
        refresh();
    });
    resume_ = menu.addAction(tr("R&esume"), this, [this] { resume(training::Run(*selectedRun())); });
    delete_ = menu.addAction(tr("&Delete run…"), this, &RunsPage::deleteRun);
    stop_->setObjectName("stopRun");
    resume_->setObjectName("resumeRun");
}

void RunsPage::askForRun() {
    NewRunDialog dialog(this);
    if (dialog.exec() == QDialog::Accepted)
        startRun(dialog.settings());
}

void RunsPage::startRun(const training::RunSettings& settings) {
    startProjectJob<training::Run>(
        context_, tr("Preparing the training data"), this,
        [settings](Project& project, const Progress& progress, const Failed& failed) {
            return training::Run::create(project, settings, progress, failed);
        },
        [this](const training::Run& run) { resume(run); });
}

void RunsPage::resume(const training::Run& run) {
    context_.attempt([&] { process_.start(run); });
    refresh(run.folder());
}

void RunsPage::deleteRun() {
    const training::Run run = *selectedRun();
    const QString question =
        tr("Delete %1 with its models and results? A model that is active stays active.").arg(toQt(run.name()));
    if (QMessageBox::question(this, tr("Delete run"), question, QMessageBox::Yes | QMessageBox::No, QMessageBox::No) ==
        QMessageBox::Yes)
        context_.jobs().start(
            tr("Deleting"), [run](const Progress&) { training::RunProcess::discard(run); }, this,
            [this] { refresh(); });
}

const training::Run* RunsPage::selectedRun() const {
    const int row = list_->currentRow();
    return row >= 0 && row < std::ssize(runs_) ? &runs_[row] : nullptr;
}

QString RunsPage::stateOf(const training::Run& run) const {
    if (process_.running() == run.folder())
        return process_.isStopping() ? tr("Stopping") : tr("Running");
    return run.isFinished() ? tr("Finished") : tr("Stopped");
}

void RunsPage::refresh(const Path& selected) {
    const Path wanted = selected.empty() && selectedRun() != nullptr ? selectedRun()->folder() : selected;
    runs_ = training::runsOf(context_.project().folder());
    const auto row = std::ranges::find(runs_, wanted, &training::Run::folder) - runs_.begin();
    list_->setRows(static_cast<int>(runs_.size()), static_cast<int>(std::min(row, std::ssize(runs_) - 1)));
    showSelected();
    emit runsChanged();
}

void RunsPage::showSelected() {
    const training::Run* run = selectedRun();
    const bool idle = process_.running().empty();
    new_->setEnabled(idle);
    stop_->setEnabled(!idle && !process_.isStopping());
    resume_->setEnabled(idle && run != nullptr && !run->isFinished());
    delete_->setEnabled(run != nullptr && process_.running() != run->folder());
    list_->setVisible(!runs_.empty());
    stack_->setCurrentIndex(run == nullptr ? 0 : 1);
    if (run != nullptr)
        view_->showRun(*run, process_.running() == run->folder());
}

} // namespace pantomo
