#include "core/project/analysis/active_models.h"
#include "core/project/analysis/engine.h"
#include "core/project/analysis/model_registry.h"
#include "tests/support/project/sample_case.h"

using namespace pantomo;

class ModelsTest : public QObject {
    Q_OBJECT

    /// A classifier of format 1, which assesses one condition.
    const Path classifier_ = test::sourcePath("tests/core/ml/training/data/model-1.safetensors");

    static Path findSource(const Path& project, const std::string& condition) {
        for (const ConditionSource& source : ActiveModels(project).getSelection().sources)
            if (std::ranges::contains(source.conditions, condition))
                return source.file;
        return {};
    }

private slots:
    void activeClassifierOfAFormatOneProjectStaysActive() {
        const test::Scratch scratch;
        create_directories(scratch / "models");
        copy_file(classifier_, scratch / "models/classifier.safetensors");
        QCOMPARE(findSource(scratch / "", loadManifest(classifier_).conditions.at(0)),
                 scratch / "models/classifier.safetensors");
        QCOMPARE(findSource(scratch / "", "caries"), getShippedModel(ModelKind::Classifier));
    }

    void activationKeepsTheOtherConditionsAndResetKeepsTheFile() {
        test::SampleProject sample;
        const Path project = sample.project.folder();
        Engine engine(project);
        const ModelInfo shipped = engine.model();
        const ModelManifest manifest = loadManifest(classifier_);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { ActiveModels(project).activate(classifier_, {"cyst"}); }),
                                "does not assess 'cyst'");
        ActiveModels(project).activate(classifier_);
        QCOMPARE(engine.model().id, shipped.id + ' ' + manifest.id);
        QCOMPARE_GE(engine.model().conditions.size(), shipped.conditions.size());
        ActiveModels(project).reset(ModelKind::Classifier);
        QCOMPARE(engine.model().id, shipped.id);
        QCOMPARE(ActiveModels(project).listStoredFiles().size(), 1U);
    }

    void registryKeepsModelsApart() {
        test::SampleProject sample;
        Analysis outside = test::sampleAnalysis();
        outside.model = "outside";
        outside.teeth.resize(1);
        outside.teeth[0].predictions = {{"caries", 0.25}};
        sample.cases.saveTeeth(1, LayerKind::OutsideModel, outside);
        sample.cases.saveAnalysis(1, test::sampleAnalysis());
        const ModelRegistry registry(sample.project);
        QCOMPARE(registry.listPredictingModels(), (std::vector<std::string>{"outside", test::sampleAnalysis().model}));
        QCOMPARE(registry.loadAnalysis("outside", 1)->teeth.size(), 1U);
        QCOMPARE(registry.loadAnalysis("outside", 1)->teeth[0].predictions.size(), 1U);
        QVERIFY(!registry.loadAnalysis("unknown", 1));

        QVERIFY(registry.findTrainingRadiographs("outside").empty());
        RadiographRecord record = sample.cases.radiograph(1);
        record.split = "train";
        sample.cases.updateDetails(record);
        QCOMPARE(registry.findTrainingRadiographs("outside"), std::set<Id>{1});
        QVERIFY(registry.findTrainingRadiographs(loadManifest(getShippedModel(ModelKind::Classifier)).id).empty());
    }
};

PANTOMO_TEST(ModelsTest)
#include "models_test.moc"
