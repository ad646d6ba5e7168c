#include "core/features/training/models.h"
#include "core/formats/models/model_manifest.h"
#include "core/project/analysis/active_models.h"
#include "core/project/analysis/engine.h"
#include "tests/support/project/sample_case.h"
#include "tests/support/small_recipe.h"
#include "ui/charts/chart_view.h"
#include "ui/charts/table_view.h"
#include "ui/common/app_context.h"
#include "ui/training/runs_page.h"
#include "ui/training/training_workspace.h"

#include <QAction>
#include <QLabel>
#include <QSignalSpy>
#include <QTabWidget>
#include <QTableView>

using namespace pantomo;

class TrainingWorkspaceTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 60'000;

    std::optional<test::SampleProject> sample_;
    AppContext context_;
    std::unique_ptr<TrainingWorkspace> workspace_;

    template <class Widget>
    Widget& find(const QString& name = QString()) const {
        return *workspace_->findChild<Widget*>(name);
    }

    QString state() const { return find<QLabel>("runState").text(); }
    const Path& folder() const { return sample_->project.folder(); }

    void start(const char* changes) {
        find<RunsPage>().startRun(
            {false, test::writeSmallRecipe(sample_->scratch / "r.json", changes), "more", "crops"});
    }

    void activate(int row) {
        workspace_->findChild<QTabWidget*>({}, Qt::FindDirectChildrenOnly)->setCurrentIndex(1);
        auto& list = find<QTableView>("models");
        list.setCurrentIndex(list.model()->index(row, 0));
        QVERIFY(find<QAction>("activateModel").isEnabled());
        find<QAction>("activateModel").trigger();
        QTRY_VERIFY_WITH_TIMEOUT(context_.jobs().isIdle(), patience);
        QCOMPARE(list.model()->index(row, 1).data().toString(), "Active");
    }

private slots:
    void init() {
        sample_.emplace(8);
        for (Id id = 1; id <= 8; ++id)
            sample_->cases.saveLabels(id, LabelSource::Report, "report", {{38, "root_fragment"}});
        context_.openProject(Project::open(folder()));
        workspace_ = std::make_unique<TrainingWorkspace>(context_);
        workspace_->show();
    }

    void aRunIsWatchedStoppedAndResumed() {
        const QSignalSpy errors(&context_, &AppContext::errorRaised);
        start(R"({"autoencoder": {"epochs": 150}})");
        const auto points = [&] {
            const Chart& chart = find<ChartView>("loss").chart();
            return chart.series.empty() ? 0 : chart.series.front().points.size();
        };
        QTRY_VERIFY_WITH_TIMEOUT(points() > 0, patience);
        PANTOMO_VERIFY_CONTAINS(state(), "min left");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { training::RunProcess::discard(training::runsOf(folder())[0]); }),
                                "is being trained");
        find<QAction>("stopRun").trigger();
        QTRY_VERIFY_WITH_TIMEOUT(state().contains("Stopped"), patience);

        workspace_ = std::make_unique<TrainingWorkspace>(context_);
        workspace_->show();
        QVERIFY(points() > 0);
        find<QAction>("resumeRun").trigger();
        QTRY_VERIFY_WITH_TIMEOUT(!find<QAction>("stopRun").isEnabled(), patience);
        PANTOMO_VERIFY_CONTAINS(state(), "Finished");
        QCOMPARE(find<ResultTableView>("table5").table().rows().size(), 2U);
        QCOMPARE(errors.size(), 0);
    }

    void theActiveModelAnalysesTheProject() {
        start("{}");
        QTRY_VERIFY_WITH_TIMEOUT(state().contains("Finished") && !find<QAction>("stopRun").isEnabled(), patience);
        Engine engine(folder());
        const std::string shipped = engine.model().id;
        activate(2);
        const ModelSelection selection = ActiveModels(folder()).getSelection();
        QCOMPARE(selection.sources.at(0).conditions, std::vector<std::string>{"root_fragment"});
        QVERIFY(
            std::ranges::contains(selection.sources.at(1).conditions, "caries")); // the shipped model keeps the rest
        QVERIFY(!std::ranges::contains(selection.sources.at(1).conditions, "root_fragment"));
        QCOMPARE(std::ranges::count(engine.model().conditions, "root_fragment", &ConditionReliability::condition), 1);
        find<QAction>("applyModels").trigger();
        QTRY_VERIFY_WITH_TIMEOUT(context_.jobs().isIdle(), patience);
        QCOMPARE(sample_->cases.modelAnalysis(8)->model, engine.model().id);
        activate(1);
        QCOMPARE(engine.model().id, shipped);
    }

    void aDamagedModelIsNotMadeActive() {
        std::string bytes = readFile(test::sourcePath("tests/core/ml/training/data/model-1.safetensors"), mebibyte);
        bytes.back() ^= 1;
        writeFile(sample_->scratch / "bad.safetensors", bytes);
        const test::Outcome outcome =
            test::runCli({"models", "use", pathToQt(folder()), pathToQt(sample_->scratch / "bad.safetensors")});
        PANTOMO_VERIFY_CONTAINS(outcome.errors, "bad.safetensors: these weights cannot be read: its checksum");
        QVERIFY(!ActiveModels(folder()).hasOwnModel(ModelKind::Classifier));
    }

    void aFailedRunSaysWhy() {
        const QSignalSpy errors(&context_, &AppContext::errorRaised);
        start(R"({"classifier": {"epochs": 0}})");
        QTRY_COMPARE_WITH_TIMEOUT(errors.size(), 1, patience);
        PANTOMO_VERIFY_CONTAINS(errors[0][0].toString(), "'epochs' is 0");
    }

    void anUncertainCaseOpensInReview() {
        const QSignalSpy requests(&context_, &AppContext::reviewRequested);
        find<QTabWidget>().setCurrentIndex(2);
        auto& list = find<QTableView>("uncertain");
        QTRY_COMPARE_WITH_TIMEOUT(list.model()->rowCount(), 8, patience);
        QTest::keyClick(&list, Qt::Key_Return);
        QCOMPARE(requests.size(), 1);
    }

    void theSegmenterContinuesFromTheActiveOne() {
        for (Id id = 1; id <= 8; ++id)
            sample_->cases.saveTeeth(id, LayerKind::ImportedTeeth, test::sampleAnalysis());
        nlohmann::json recipe = nlohmann::json::parse(readFile(resourcePath("recipes/segmenter-cycle.json"), mebibyte));
        recipe.update({{"width", 128}, {"height", 64}, {"steps", 3}, {"held_out", 0.5}});
        writeFile(sample_->scratch / "cycle.json", recipe.dump());
        const QSignalSpy errors(&context_, &AppContext::errorRaised);
        find<RunsPage>().startRun({true, sample_->scratch / "cycle.json"});
        QTRY_VERIFY_WITH_TIMEOUT(state().contains("run-1 · Finished") || !errors.isEmpty(), patience);
        QVERIFY2(errors.isEmpty(), qPrintable(errors.value(0).value(0).toString()));
        const Path model = training::runsOf(folder())[0].model();
        QVERIFY(readManifest(model).contains("dice_at_start"));
        ActiveModels(folder()).activate(model);
        QVERIFY(Engine(folder()).model().id.starts_with(readManifest(model)["id"].get<std::string>()));

        // The only copy of a model outlives its run and its replacement.
        const training::Run run = training::runsOf(folder())[0];
        const std::string id = loadManifest(run.model()).id;
        remove_all(run.folder());
        ActiveModels(folder()).activate(getShippedModel(ModelKind::Segmenter));
        QCOMPARE(std::ranges::count_if(
                     training::modelsOf(folder()),
                     [&](const training::ModelEntry& model) { return model.manifest.id == id && !model.active; }),
                 1);
    }

    void cleanup() {
        workspace_.reset();
        context_.jobs().cancelAll();
        QTRY_VERIFY(context_.jobs().isIdle());
    }
};

PANTOMO_TEST(TrainingWorkspaceTest)
#include "workspace_test.moc"
