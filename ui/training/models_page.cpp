#include "ui/training/models_page.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/features/training/teaching.h"
#include "core/project/analysis/active_models.h"
#include "core/project/analysis/batch_analysis.h"
#include "ui/charts/table_view.h"
#include "ui/common/action_button.h"
#include "ui/common/project_job.h"
#include "ui/common/text_table.h"

#include <QBoxLayout>
#include <QEvent>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>
#include <QMessageBox>

namespace pantomo {

ModelsPage::ModelsPage(AppContext& context, QMenu& menu) : context_(context), comparison_(new ResultTableView) {
    list_ =
        new TextTable(tr("Models"), {{tr("Model"), 24}, {tr("In use"), 10}, {tr("Kind"), 44}, {tr("Answers for"), 0}},
                      [this](int row, int column) {
                          const training::ModelEntry& model = models_.at(row);
                          QStringList conditions;
                          for (const std::string& id : model.answeredConditions)
                              conditions << toQt(nameOf(id, conditions_));
                          return QStringList{toQt(model.name), model.active ? tr("Active") : QString(),
                                             toQt(model.description()), conditions.join(", ")}[column];
                      });
    list_->setObjectName("models");

    activate_ = menu.addAction(tr("Make &active"), this, [this] { activate(models_.at(list_->currentRow()).file); });
    activate_->setObjectName("activateModel");
    QAction* open = menu.addAction(tr("&Use a model file…"), this, [this] {
        const QString file = QFileDialog::getOpenFileName(this, tr("Open a model"), {}, tr("Models (*.safetensors)"));
        if (!file.isEmpty())
            activate(pathFromQt(file));
    });
    QAction* teach = menu.addAction(tr("&Teach a condition…"), this, &ModelsPage::askForCondition);
    QAction* again = menu.addAction(tr("Ana&lyse all with the active models"), this, &ModelsPage::apply);
    again->setObjectName("applyModels");

    auto* buttons = new QHBoxLayout;
    for (QAction* action : {activate_, open, teach, again})
        buttons->addWidget(buttonFor(action));
    buttons->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(buttons);
    layout->addWidget(list_, 1);
    layout->addWidget(comparison_, 2);
    connect(list_, &TextTable::currentRowChanged, this, &ModelsPage::updateActions);
    refresh();
}

void ModelsPage::refresh() {
    context_.attempt([this] {
        models_ = training::modelsOf(context_.project().folder());
        conditions_ = context_.project().conditions();
        list_->setRows(static_cast<int>(models_.size()), list_->currentRow());
        comparison_->setTable(training::compareModels(models_, conditions_));
    });
    updateActions();
}

bool ModelsPage::event(QEvent* event) {
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide) // the menu is there on the other tabs too
        updateActions();
    return QWidget::event(event);
}

void ModelsPage::updateActions() {
    const int row = list_->currentRow();
    activate_->setEnabled(isVisible() && row >= 0 && row < std::ssize(models_) &&
                          (!models_[row].active || !models_[row].isSegmenter()));
}

void ModelsPage::activate(const Path& model) {
    const Path folder = context_.project().folder();
    const auto work = [folder, model](const Progress&) { ActiveModels(folder).activate(model); };
    context_.jobs().start(tr("Checking the model"), work, this, [this] { showActivation(); });
}

void ModelsPage::showActivation() {
    if (context_.analysis().isIdle())
        context_.analysis().setProject(context_.project().folder()); // so that it asks again which models it has
    context_.showStatus(tr("The model is active. Earlier results stay until their radiographs are analysed again."));
    refresh();
}

void ModelsPage::askForCondition() {
    QStringList names;
    const std::vector<Condition> conditions = context_.project().conditions();
    for (const Condition& condition : conditions)
        names << toQt(condition.name);
    bool accepted = false;
    const QString name =
        QInputDialog::getItem(this, tr("Teach a condition"),
                              tr("In Review, mark the condition as present on a few dozen teeth and as absent on "
                                 "others.\nThe models for all other conditions stay active."),
                              names, static_cast<int>(names.size()) - 1, false, &accepted);
    if (!accepted)
        return;
    startProjectJob<std::string>(
        context_, tr("Training"), this,
        [condition = conditions.at(names.indexOf(name)).id](Project& project, const Progress& progress, const Failed&) {
            return training::teachCondition(project, condition, progress);
        },
        [this](const std::string& summary) {
            showActivation();
            auto* box = new QMessageBox(QMessageBox::Information, tr("Teach a condition"), toQt(summary),
                                        QMessageBox::Ok, this);
            box->setTextFormat(Qt::PlainText);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->show();
        });
}

void ModelsPage::apply() {
    startProjectJob<int>(
        context_, tr("Analysing"), this,
        [](Project& project, const Progress& progress, const Failed& failed) {
            return training::analyseRadiographs(project, training::Which::Outdated, progress, failed);
        },
        [this](int count) {
            context_.analysis().warmUp();
            context_.showStatus(toQt(message("Radiographs analysed: %1.", count)));
        });
}

} // namespace pantomo
