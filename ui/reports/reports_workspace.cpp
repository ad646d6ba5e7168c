#include "ui/reports/reports_workspace.h"

#include "core/base/qt/convert.h"
#include "core/features/reports/report_files.h"
#include "core/features/reports/training_set.h"
#include "core/formats/tables/table_reader.h"
#include "ui/common/action_button.h"
#include "ui/common/app_context.h"
#include "ui/common/text_table.h"
#include "ui/common/theme.h"
#include "ui/reports/labels_page.h"
#include "ui/reports/phrases_page.h"
#include "ui/reports/reports_model.h"
#include "ui/reports/settings_dialog.h"

#include "ui/common/project_job.h"
#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>

namespace pantomo {
namespace {

enum Page { Blank, Invitation, Pages };

QHBoxLayout* buttonsFor(const QList<QAction*>& actions) {
    auto* row = new QHBoxLayout;
    for (QAction* action : actions)
        row->addWidget(buttonFor(action));
    return row;
}

} // namespace

ReportsWorkspace::ReportsWorkspace(AppContext& context)
    : context_(context), model_(new ReportsModel(context, this)), menu_(new QMenu(tr("&Reports"), this)),
      stack_(new QStackedWidget) {
    makeMenu();
    stack_->addWidget(new QWidget);
    stack_->addWidget(makeInvitation());
    stack_->addWidget(makePages());
    (new QVBoxLayout(this))->addWidget(stack_);
    connect(model_, &ReportsModel::changed, this, &ReportsWorkspace::showOverview);
}

void ReportsWorkspace::showEvent(QShowEvent* event) {
    Workspace::showEvent(event);
    model_->refreshIfStale();
}

void ReportsWorkspace::makeMenu() {
    menu_->addAction(tr("&Import reports…"), Qt::CTRL | Qt::Key_I, this, [this] {
        std::vector<Path> files;
        for (const QString& file : QFileDialog::getOpenFileNames(
                 this, tr("Import reports"), {},
                 tr("Reports (%1);;All files (*)").arg(toQt(reports::getReportFilePatterns()))))
            files.push_back(pathFromQt(file));
        if (!files.empty())
            importReports(files);
    });
    menu_
        ->addAction(tr("Import &folder…"), this,
                    [this] {
                        if (const QString folder =
                                QFileDialog::getExistingDirectory(this, tr("Import a folder of reports"));
                            !folder.isEmpty())
                            importReports({pathFromQt(folder)});
                    })
        ->setObjectName("importReportFolder");
    menu_->addAction(tr("&Settings…"), this, &ReportsWorkspace::editSettings);
    menu_->addAction(tr("&Pair by table…"), this, &ReportsWorkspace::pairByTable);
    menu_->addAction(tr("&Extract again"), QKeySequence::Refresh, this, [this] { model_->extract(); });
    menu_->addAction(tr("Export for &training…"), this, &ReportsWorkspace::exportForTraining);
}

QWidget* ReportsWorkspace::makeInvitation() {
    auto* card = new QFrame;
    theme::setRole(card, theme::Role::Card);
    card->setFixedWidth(600);
    QLabel* text =
        theme::label(tr("Import radiologists' reports in English, Portuguese or Spanish, as text, Word or PDF files "
                        "or as a table. Each is paired with the radiograph of its name, and its findings become tooth "
                        "labels for training, for "
                        "sampling studies and for comparing with the predictions.\n\nThey are read on this computer."),
                     theme::Role::Muted);
    text->setWordWrap(true);
    QHBoxLayout* buttons = buttonsFor(menu_->actions().first(3));
    theme::setRole(buttons->itemAt(0)->widget(), theme::Role::Primary);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(22, 20, 22, 22);
    column->setSpacing(14);
    column->addWidget(theme::label(tr("Turn written reports into tooth labels"), theme::Role::Heading));
    column->addWidget(text);
    column->addLayout(buttons);
    auto* page = new QWidget;
    auto* middle = new QVBoxLayout;
    middle->addStretch(2);
    middle->addWidget(card);
    middle->addStretch(3);
    auto* layout = new QHBoxLayout(page);
    layout->addStretch();
    layout->addLayout(middle);
    layout->addStretch();
    return page;
}

QWidget* ReportsWorkspace::makePages() {
    summary_ = theme::label({}, theme::Role::Muted);
    summary_->setObjectName("summary");
    summary_->setWordWrap(true);
    summary_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QHBoxLayout* top = buttonsFor(menu_->actions());
    top->addWidget(summary_, 1);
    labels_ = new LabelsPage(*model_);
    tabs_ = new QTabWidget;
    tabs_->setDocumentMode(true);
    tabs_->setAccessibleName(tr("Reports"));
    tabs_->tabBar()->setDrawBase(false);
    tabs_->addTab(new PhrasesPage(*model_), tr("&Phrases"));
    tabs_->addTab(labels_, tr("&Labels"));
    tabs_->addTab(makeLooseEnds(), {});
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->addLayout(top);
    layout->addWidget(tabs_, 1);
    return page;
}

QWidget* ReportsWorkspace::makeLooseEnds() {
    looseEnds_ = new TextTable(tr("To check"), {{tr("Report or radiograph"), 36}, {tr("What to check"), 0}},
                               [this](int row, int column) {
                                   const reports::LooseEnd& end = model_->overview().looseEnds.at(row);
                                   return toQt(column == 0 ? end.name : end.text);
                               });
    looseEnds_->setObjectName("looseEnds");
    connect(looseEnds_, &TextTable::activated, this, [this](const QModelIndex& index) {
        const reports::LooseEnd end = model_->overview().looseEnds.at(index.row());
        if (end.report == 0)
            return emit context_.reviewRequested(end.radiograph, 0);
        tabs_->setCurrentWidget(labels_);
        labels_->showReport(end.report, end.tooth);
    });
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->addWidget(looseEnds_);
    QLabel* advice = theme::label({}, theme::Role::Muted);
    connect(model_, &ReportsModel::changed, advice, [this, advice] {
        advice->setText(model_->overview().looseEnds.empty()
                            ? tr("Nothing needs checking. The labels are ready for studies and training.")
                            : tr("Press Enter or double-click to go there."));
    });
    layout->addWidget(advice);
    return page;
}

void ReportsWorkspace::showOverview() {
    const reports::Overview& overview = model_->overview();
    stack_->setCurrentIndex(overview.reports.empty() ? Invitation : Pages);
    summary_->setText(toQt(overview.summary()));
    looseEnds_->setRows(static_cast<int>(overview.looseEnds.size()), looseEnds_->currentRow());
    tabs_->setTabText(tabs_->count() - 1, tr("To &check (%L1)").arg(overview.looseEnds.size()));
}

void ReportsWorkspace::importReports(const std::vector<Path>& paths) {
    model_->extract([paths](reports::Archive& archive, const Progress& progress) {
        return archive.import(paths, false, progress);
    });
}

void ReportsWorkspace::pairByTable() {
    const QString table =
        QFileDialog::getOpenFileName(this, tr("Open a table with the columns “report” and “radiograph”"), {},
                                     tr("Tables (%1);;All files (*)").arg(TableReader::getFilePatterns()));
    if (!table.isEmpty())
        model_->extract([file = pathFromQt(table)](reports::Archive& archive, const Progress&) {
            return archive.pairByTable(file);
        });
}

void ReportsWorkspace::editSettings() {
    context_.attempt([&] {
        ReportSettingsDialog dialog(reports::Settings::of(context_.project()), this);
        if (dialog.exec() != QDialog::Accepted)
            return;
        dialog.settings().save(context_.project());
        if (!model_->overview().reports.empty())
            model_->extract();
    });
}

void ReportsWorkspace::exportForTraining() {
    const QString chosen = QFileDialog::getSaveFileName(this, tr("Name a folder for the training labels"));
    if (chosen.isEmpty())
        return;
    startProjectJob<std::string>(
        context_, tr("Exporting"), this,
        [chosen](Project& project, const Progress& progress, const Failed&) {
            return reports::writeTrainingSet(project, pathFromQt(chosen), progress);
        },
        [this](const std::string& summary) { context_.showStatus(toQt(summary)); });
}

} // namespace pantomo
