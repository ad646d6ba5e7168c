#include "core/domain/fdi.h"
#include "core/features/demo/data_set.h"
#include "core/features/demo/synthetic_report.h"
#include "core/features/reports/archive.h"
#include "core/features/reports/settings.h"
#include "core/formats/annotations/coco.h"
#include "core/formats/models/model_manifest.h"
#include "core/imaging/png_file.h"
#include "core/project/analysis/batch_analysis.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/storage/case_reviews.h"
#include "tests/support/small_recipe.h"
#include "tests/support/test.h"

using namespace pantomo;

/// From drawn radiographs and their written reports to predictions. No drawn label is used, and of the drawn outlines
/// only the milk teeth, which the segmenter does not find and a simulated reviewer adds.
class PipelineTest : public QObject {
    Q_OBJECT

    static constexpr int radiographs = 210;

    test::Scratch scratch_;
    Project project_ = Project::openOrCreate(scratch_ / "project");
    std::map<Id, std::vector<Tooth>> milkTeeth_;

    QString place(const char* name) const { return pathToQt(scratch_ / name); }

    static void run(const QStringList& arguments) {
        const test::Outcome outcome = test::runCli(arguments);
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
    }

    void labelFromReports() {
        project_.markSynthetic();
        for (int seed = 1; seed <= radiographs; ++seed) {
            const synth::Drawing drawing = synth::drawPanoramic(seed, {800, 420});
            const Path file = scratch_ / synth::fileName(seed);
            writePng(file, drawing.pixels);
            const Id id = importRadiograph(project_, file).id;
            ReportStore(project_).add(toUtf8(file.stem()) + ".txt", demo::writeReport(drawing, seed));
            for (const Tooth& tooth : drawing.teeth)
                if (fdi::isDeciduous(tooth.number))
                    milkTeeth_[id].push_back(tooth);
        }
        reports::Settings{.threshold = 0}.save(project_);
        reports::Archive(project_).label("", noProgress);
        QVERIFY(CaseStore(project_).labels(radiographs, LabelSource::Report));
    }

    void writePseudoLabelledSet() {
        QCOMPARE(training::analyseRadiographs(project_, training::Which::WithoutTeeth, noProgress, {}), radiographs);
        for (const auto& [id, added] : milkTeeth_) {
            ReviewPatch patch{.fields = {{field::ownTeeth, "1"}}};
            for (const std::vector<Tooth>& teeth : {CaseStore(project_).currentTeeth(id)->teeth, added})
                for (const Tooth& tooth : teeth)
                    patch.teeth[tooth.number] = tooth.mask;
            ReviewStore(project_).append(id, "Simulated reviewer", "Add a tooth", patch);
        }
        run({"dataset", place("project"), place("data"), "--side=48", "--labels=report"});
    }

    void trainAndVerifyAllThirteen() {
        test::writeSmallRecipe(scratch_ / "recipe.json", R"({
            "network": {"side": 48, "patch": 8, "width": 48, "depth": 2},
            "autoencoder": {"epochs": 2, "batch": 32, "epoch_crops": 0, "learning_rate": 0.003, "decoder": {"width": 32}},
            "classifier": {"epochs": 8, "batch": 64, "epoch_crops": 0, "learning_rate": 0.003}})");
        run({"train", "grid", place("data"), "--out", place("run"), "--recipe", place("recipe.json"), "--crops=less",
             "--starts=crops"});
        const nlohmann::json conditions = readManifest(scratch_ / "run/classifier.safetensors")["conditions"];
        for (const nlohmann::json& condition : conditions)
            qInfo("%s: AUC %.3f, MCC %.3f", condition["id"].dump().c_str(), condition["auc"].get<double>(),
                  condition["mcc"].get<double>());
        for (std::size_t index = 0; index < 13; ++index) {
            QCOMPARE(conditions.at(index)["id"].get<std::string>(), builtInConditions()[index].id);
            QCOMPARE_GT(conditions[index]["auc"].get<double>(), 0.65);
        }
    }

    void verifyImpactedTeethOfNewRadiographs() {
        run({"synth", place("new"), "--count=8", "--seed=5000"});
        run({"analyze", place("new/images"), "--classifier", place("run/classifier.safetensors"), "--coco",
             place("found.json")});
        const LabelledSet found = readCocoSet(scratch_ / "found.json");
        std::array<int, 2> calls{}; // on other teeth, and on impacted ones
        for (std::size_t index = 0; index < found.images.size(); ++index) {
            const std::vector<ToothLabel> truth = synth::drawPanoramic(5000 + index, {400, 210}).labels();
            for (const LabelledShape& shape : found.images[index].shapes(found.images[index].size)) {
                const Tooth tooth{std::stoi(shape.name), {}, 1, shape.predictions};
                QCOMPARE(tooth.predictions.size(), 14U);
                if (tooth.prediction("included_impacted")->positive())
                    ++calls.at(std::ranges::count(truth, ToothLabel{tooth.number, "included_impacted"}));
            }
        }
        QVERIFY2(calls[1] >= 4 && calls[1] > calls[0],
                 qPrintable(QString("%1 wrong, %2 right").arg(calls[0]).arg(calls[1])));
    }

private slots:
    void reportsTrainAModelThatBeatsChance() {
        for (const auto step :
             {&PipelineTest::labelFromReports, &PipelineTest::writePseudoLabelledSet,
              &PipelineTest::trainAndVerifyAllThirteen, &PipelineTest::verifyImpactedTeethOfNewRadiographs})
            if (!QTest::currentTestFailed())
                (this->*step)();
    }
};

PANTOMO_TEST(PipelineTest)
#include "pipeline_test.moc"
