#include "ui/caries/caries_workspace.h"

#include "core/base/ids.h"
#include "core/base/qt/convert.h"
#include "core/features/caries/export.h"
#include "core/features/caries/tables.h"
#include "core/project/storage/case_store.h"
#include "ui/caries/caries_form.h"
#include "ui/caries/caries_pages.h"
#include "ui/charts/chart_files.h"
#include "ui/common/action_button.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QFileDialog>
#include <QLabel>
#include <QMenu>
#include <QPointer>
#include <QScrollArea>

namespace pantomo {

CariesWorkspace::CariesWorkspace(AppContext& context)
    : context_(context), project_(context.project().folder()), menu_(new QMenu(tr("&Caries"), this)),
      form_(new CariesForm(project_)), pages_(new CariesPages), status_(theme::label({}, theme::Role::Muted)),
      headline_(theme::label({})), caveats_(theme::label({}, theme::Role::Notice)),
      empty_(theme::label(tr("Compare networks and classifiers at finding caries on single teeth.\n\nChoose this "
                             "project's teeth, which need caries labels from an import, reports or your verdicts in "
                             "Review, or two folders of tooth images. Then press Evaluate.\n\nA network's weights are "
                             "downloaded the first time. No image leaves this computer."),
                          theme::Role::Muted)) {
    status_->setObjectName("cariesStatus");
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    headline_->setObjectName("cariesHeadline");
    caveats_->setObjectName("cariesCaveats");
    empty_->setAlignment(Qt::AlignCenter);
    empty_->setMargin(60);
    for (QLabel* label : {headline_, caveats_, empty_})
        label->setWordWrap(true);
    auto* settings = new QScrollArea;
    settings->setWidget(form_);
    settings->setWidgetResizable(true);
    settings->setFrameShape(QFrame::NoFrame);
    settings->setFocusPolicy(Qt::NoFocus);
    settings->setFixedWidth(std::max(350, form_->minimumSizeHint().width() + 20));
    auto* results = new QVBoxLayout;
    results->addWidget(headline_);
    results->addWidget(caveats_);
    results->addWidget(pages_, 1);
    results->addWidget(empty_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makeHeader());
    auto* body = new QHBoxLayout;
    layout->addLayout(body, 1);
    body->addWidget(settings);
    body->addLayout(results, 1);
    setDefaultFocus(form_);

    connect(pages_, &CariesPages::toothRequested, &context_, &AppContext::reviewRequested);
    connect(pages_, &CariesPages::saveRequested, this,
            [this](const Chart& chart) { context_.attempt([&] { askAndSaveChart(chart, this); }); });
    showSummary(tr("Loading…"), [project = project_](const caries::Reporter& reporter) {
        return caries::lastSummary(project, reporter.stage(tr("Loading…").toStdString()));
    });
}

QWidget* CariesWorkspace::makeHeader() {
    const auto add = [this](const char* name, const QString& text, const QKeySequence& keys,
                            std::function<void()> action) {
        QAction* added =
            menu_->addAction(text, keys, this, [this, action = std::move(action)] { context_.attempt(action); });
        added->setObjectName(name);
        return added;
    };
    QAction* evaluate = add("cariesEvaluate", tr("Evaluate"), Qt::CTRL | Qt::Key_R, [this] {
        showSummary(tr("Evaluating"),
                    [source = form_->source(), request = form_->request()](const caries::Reporter& reporter) {
                        return caries::measure(source, request, reporter);
                    });
    });
    export_ = add("cariesExport", tr("Export report, charts and data…"), Qt::CTRL | Qt::Key_E, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Choose a folder for the export"));
            !folder.isEmpty())
            exportTo(pathFromQt(folder));
    });
    menu_->addSeparator();
    QAction* fitting = add("cariesFit", tr("Fit a predictor…"), {}, [this] {
        const QString file = QFileDialog::getSaveFileName(this, tr("Save the predictor"), "caries.safetensors",
                                                          tr("Models (*.safetensors)"));
        if (!file.isEmpty())
            fit(pathFromQt(file));
    });
    QAction* scoring = add("cariesScore", tr("Test a predictor…"), {}, [this] {
        choosePredictor(tr("Test on the validation and test radiographs, or on the two folders"),
                        &CariesWorkspace::score);
    });
    QAction* adopting = add("cariesAdopt", tr("Use a predictor in Review…"), {}, [this] {
        choosePredictor(tr("Analyse this project's radiographs again with"), &CariesWorkspace::adopt);
    });
    goBack_ = add("cariesGoBack", tr("Take caries from the classifier again"), {}, [this] { adopt({}); });

    auto* header = new QWidget;
    auto* layout = new QHBoxLayout(header);
    layout->setContentsMargins({});
    QPushButton* primary = buttonFor(evaluate);
    theme::setRole(primary, theme::Role::Primary);
    layout->addWidget(primary);
    layout->addWidget(status_, 1);
    for (QAction* action : {fitting, scoring, adopting, export_})
        layout->addWidget(buttonFor(action));
    return header;
}

void CariesWorkspace::choosePredictor(const QString& title, void (CariesWorkspace::*use)(const Path&)) {
    const QString file =
        QFileDialog::getOpenFileName(this, title, pathToQt(lastPredictor_), tr("Models (*.safetensors)"));
    if (!file.isEmpty())
        (this->*use)(lastPredictor_ = pathFromQt(file));
}

void CariesWorkspace::start(const QString& title, Work work, std::function<void()> then) {
    // The workspace may be gone before its job ends, so the job reaches it only through the GUI thread.
    const auto showStage = [status = QPointer(status_)](const std::string& stage) {
        QMetaObject::invokeMethod(qApp, [status, stage] {
            if (status)
                status->setText(toQt(stage));
        });
    };
    context_.jobs().start(
        {.title = title,
         .owner = this,
         .onSuccess =
             [this, then = std::move(then)] {
                 refresh();
                 then();
             },
         .onFinished =
             [this] {
                 if (!menu_->actions().first()->isEnabled())
                     refresh();
             }},
        [showStage, work = std::move(work), failed = context_.failureReporter()](const Progress& progress) {
            work({[&](const std::string& stage) {
                      showStage(stage);
                      return progress;
                  },
                  failed});
        });
    refresh();
    status_->setText(title);
}

void CariesWorkspace::showSummary(const QString& title,
                                  std::function<std::optional<caries::Summary>(const caries::Reporter&)> make) {
    const auto made = std::make_shared<std::optional<caries::Summary>>();
    start(
        title, [made, make = std::move(make)](const caries::Reporter& reporter) { *made = make(reporter); },
        [this, made] {
            if (!*made)
                return;
            summary_ = {made, &**made};
            pages_->setSummary(*summary_);
            headline_->setText(toQt(caries::tables::headline(*summary_)));
            caveats_->setText(toQt(joined(summary_->caveats(), " ")));
            refresh();
        });
}

void CariesWorkspace::fit(const Path& predictor) {
    caries::Request request = form_->request();
    request.predictor = lastPredictor_ = predictor;
    const auto said = std::make_shared<std::string>();
    start(
        tr("Fitting"),
        [said, request, source = form_->source()](const caries::Reporter& reporter) {
            *said = caries::fitPredictor(source, request, reporter);
        },
        [this, said] {
            status_->setText(toQt(*said).section('\n', 0, 0));
            context_.showStatus(toQt(*said).replace('\n', ' '));
        });
}

void CariesWorkspace::score(const Path& predictor) {
    caries::Source source = form_->source();
    source.part = caries::Part::HeldOut;
    source.matched = false;
    showSummary(tr("Testing"), [source, request = form_->scoring(predictor)](const caries::Reporter& reporter) {
        return caries::measure(source, request, reporter);
    });
}

void CariesWorkspace::adopt(const Path& predictor) {
    start(
        tr("Changing the predictor"),
        [predictor, project = project_](const caries::Reporter&) { caries::usePredictor(project, predictor); },
        [this] {
            std::vector<Id> all;
            std::ranges::transform(CaseStore(context_.project()).radiographs(), std::back_inserter(all),
                                   &RadiographRecord::id);
            context_.analysis().setProject(project_);
            context_.analysis().add(all);
        });
}

void CariesWorkspace::exportTo(const Path& folder) {
    start(
        tr("Exporting"),
        [folder, summary = summary_](const caries::Reporter& reporter) {
            caries::exportSummary(*summary, folder, reporter.stage(message("Drawing")));
        },
        [this, folder] { context_.showStatus(tr("The report is %1").arg(pathToQt(folder / "report.html"))); });
}

void CariesWorkspace::refresh() {
    const bool adopted = caries::hasPredictor(project_);
    for (QAction* action : menu_->actions())
        action->setEnabled(!context_.jobs().isRunning(this) && (action != export_ || summary_) &&
                           (action != goBack_ || adopted));
    status_->setText(adopted ? tr("Review takes caries from this project's own predictor.") : QString());
    empty_->setVisible(!summary_);
    pages_->setVisible(summary_ != nullptr);
    for (QLabel* label : {headline_, caveats_})
        label->setVisible(!label->text().isEmpty());
}

} // namespace pantomo
