#include "core/features/demo/data_set.h"
#include "core/features/training/models.h"
#include "core/features/training/teaching.h"
#include "core/imaging/png_file.h"
#include "core/imaging/synthetic/panoramic.h"
#include "core/project/analysis/engine.h"
#include "core/project/analysis/model_registry.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/storage/condition_store.h"
#include "core/stats/confusion.h"
#include "tests/support/test.h"

using namespace pantomo;

/// Teaches the root fillings of synthetic radiographs under an id that the shipped classifier does not know.
class TeachingTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;

    Path writeImage(std::uint64_t seed, const synth::Drawing& drawing) const {
        Path file = scratch_ / synth::fileName(seed);
        writePng(file, drawing.pixels);
        return file;
    }

    static bool hasFinding(const synth::Drawing& drawing, int tooth) {
        return std::ranges::contains(drawing.labels(), ToothLabel{tooth, "endodontic_treatment"});
    }

private slots:
    void newConditionIsLearntAndTheOthersStay() {
        const cv::Size size(1000, 525);
        Project project = Project::openOrCreate(scratch_ / "project");
        ConditionStore(project).add({"my_finding", "My finding"});
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { training::teachCondition(project, "my_finding", noProgress); }),
                                "At least 5 of each");
        for (std::uint64_t seed = 2000; seed < 2016; ++seed) {
            const synth::Drawing drawing = synth::drawPanoramic(seed, size);
            const Id id = importRadiograph(project, writeImage(seed, drawing)).id;
            std::vector<ToothLabel> labels;
            for (const Tooth& tooth : drawing.teeth)
                if (hasFinding(drawing, tooth.number))
                    labels.push_back({tooth.number, "my_finding"});
            CaseStore(project).saveTeeth(id, LayerKind::ImportedTeeth,
                                         {size.width, size.height, "synthetic", Caution::None, drawing.teeth});
            CaseStore(project).saveLabels(id, LabelSource::Imported, "synthetic", labels);
        }
        Engine engine(project.folder());
        const std::size_t shippedCount = engine.model().conditions.size();
        const auto getComparison = [&] {
            return training::compareModels(training::modelsOf(project.folder()), project.conditions()).plainText();
        };
        QVERIFY(!getComparison().contains("set their thresholds"));
        qInfo("%s", training::teachCondition(project, "my_finding", noProgress).c_str());
        QCOMPARE(engine.model().conditions.size(), shippedCount + 1);
        QVERIFY(getComparison().contains("on new ones: classifier-"));
        QCOMPARE(ModelRegistry(project).findTrainingRadiographs(engine.model().id).size(), 16U);

        Confusion counts;
        for (std::uint64_t seed = 3000; seed < 3006; ++seed) {
            const synth::Drawing drawing = synth::drawPanoramic(seed, size);
            for (const Tooth& tooth : engine.analyse(writeImage(seed, drawing)).teeth) {
                const Prediction* taught = tooth.prediction("my_finding");
                if (taught != nullptr && taught->positive())
                    ++(hasFinding(drawing, tooth.number) ? counts.truePositives : counts.falsePositives);
                else
                    ++(hasFinding(drawing, tooth.number) ? counts.falseNegatives : counts.trueNegatives);
            }
        }
        QCOMPARE_GT(matthews(counts), 0.5);
    }
};

PANTOMO_TEST(TeachingTest)
#include "teaching_test.moc"
