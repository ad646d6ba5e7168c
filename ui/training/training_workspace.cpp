#include "ui/training/training_workspace.h"

#include "ui/training/corrections_page.h"
#include "ui/training/models_page.h"
#include "ui/training/runs_page.h"

#include <QBoxLayout>
#include <QMenu>
#include <QTabBar>
#include <QTabWidget>

namespace pantomo {

TrainingWorkspace::TrainingWorkspace(AppContext& context) : menu_(new QMenu(tr("&Training"), this)) {
    auto* runs = new RunsPage(context, *menu_);
    menu_->addSeparator();
    auto* models = new ModelsPage(context, *menu_);
    connect(runs, &RunsPage::runsChanged, models, &ModelsPage::refresh);

    auto* tabs = new QTabWidget;
    tabs->setAccessibleName(tr("Training"));
    tabs->setDocumentMode(true);
    tabs->tabBar()->setDrawBase(false);
    tabs->addTab(runs, tr("&Runs"));
    tabs->addTab(models, tr("&Models"));
    tabs->addTab(new CorrectionsPage(context), tr("&Correct next"));
    (new QVBoxLayout(this))->addWidget(tabs);
}

bool TrainingWorkspace::isWorking() const {
    return findChild<RunsPage*>()->isTraining();
}

} // namespace pantomo
