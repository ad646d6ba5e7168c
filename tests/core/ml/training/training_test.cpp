#include "core/base/installation.h"
#include "core/features/demo/data_set.h"
#include "core/formats/annotations/coco.h"
#include "core/ml/inference/analyser.h"
#include "core/ml/training/findings.h"
#include "core/ml/training/training_job.h"
#include "tests/support/test.h"

#include <QRegularExpression>
#include <nlohmann/json.hpp>

using namespace pantomo;
using nlohmann::json;

class TrainingTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;

    /// The shipped recipe, shrunk to take seconds.
    ml::TrainingJob smallJob(const std::string& kind, const std::string& name, const json& changes = json::object()) {
        json recipe = json::parse(readFile(resourcePath("recipes/" + kind + ".json"), mebibyte));
        recipe.update({{"width", 128}, {"height", 64}, {"batch", 2}, {"steps", 6}, {"held_out", 0.4}});
        recipe["trunk"] = std::vector(recipe["trunk"].size(), 1);
        if (kind == "classifier")
            recipe["conditions"] = json::parse(R"([{"id": "included_impacted"}, {"id": "caries", "least_mcc": 0.99},
                                               {"id": "periapical_rarefaction", "painted_at_apex": 0.5}])");
        recipe.update(changes);
        writeFile(scratch_ / (name + ".json"), recipe.dump());
        return {.recipe = scratch_ / (name + ".json"),
                .data = {{ml::Origin::Labelled, scratch_ / "drawn/teeth.json"}},
                .output = scratch_ / (name + ".safetensors")};
    }

    static void stopAtStepThree(ml::TrainingJob job) {
        job.stepping = [](std::size_t done, std::size_t) {
            if (done == 3)
                throw Cancelled();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, ml::trainSegmenter(job));
    }

private slots:
    void initTestCase() { synth::writeDataSet(scratch_ / "drawn", 1000, 14, {640, 336}, noProgress); }

    void theSegmenterLearns() {
        ml::TrainingJob job = smallJob("segmenter", "learns", {{"steps", 60}});
        std::vector<double> dice;
        job.log = [&](const std::string& line) {
            if (line.starts_with("Step"))
                dice.push_back(QRegularExpression("dice ([0-9.]+)").match(toQt(line)).captured(1).toDouble());
        };
        ml::trainSegmenter(job);
        QVERIFY(dice.back() > 0 && dice.back() < 0.6 * dice.front());
        QVERIFY(ml::Analyser(job.output, {}).model().id.starts_with("segmenter-"));
    }

    void aResumedRunEndsAsAnUnbrokenOne() {
        const ml::TrainingJob whole = smallJob("segmenter", "whole");
        ml::trainSegmenter(whole);
        ml::TrainingJob broken = smallJob("segmenter", "broken");
        stopAtStepThree(broken);
        std::size_t first = 100;
        broken.stepping = [&](std::size_t done, std::size_t) { first = std::min(first, done); };
        ml::trainSegmenter(broken);
        QCOMPARE(first, 3U);
        QVERIFY(readFile(whole.output, 64 * mebibyte) == readFile(broken.output, 64 * mebibyte));
        QVERIFY(!exists(scratch_ / "broken.safetensors.checkpoint"));
    }

    void anotherRecipeDoesNotResume() {
        stopAtStepThree(smallJob("segmenter", "other"));
        PANTOMO_VERIFY_CONTAINS(
            test::errorOf([&] { ml::trainSegmenter(smallJob("segmenter", "other", {{"seed", 2}})); }),
            "another recipe");
    }

    void anotherStartDoesNotResume() {
        const ml::TrainingJob start = smallJob("segmenter", "start");
        ml::trainSegmenter(start);
        ml::TrainingJob job = smallJob("segmenter", "started");
        stopAtStepThree(job);
        job.start = start.output;
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { ml::trainSegmenter(job); }), "other data");
    }

    void theClassifierIsCalibratedAndWithholdsWhatItCannotDo() {
        const ml::TrainingJob job =
            smallJob("classifier", "conditions", {{"steps", 80}, {"width", 192}, {"height", 96}});
        ml::trainClassifier(job);
        const ml::Analyser analyser(resourcePath("models/segmenter.safetensors"), job.output);
        const auto& conditions = analyser.model().conditions;
        QCOMPARE(conditions.size(), 2U);
        QCOMPARE(conditions[0].condition, "included_impacted");
        QCOMPARE(conditions[1].condition, "periapical_rarefaction");
        QCOMPARE_GT(conditions[0].mcc.value_or(0), 0.3);
    }

    void teacherProbabilitiesTrainAConditionWithoutLabels() {
        CocoWriter taught(scratch_ / "drawn/taught.json");
        for (CocoImage& image : readCoco(scratch_ / "drawn/teeth.json")) {
            for (Tooth& tooth : image.analysis.teeth)
                tooth.predictions = {{"cyst", tooth.number % 10 == 6 ? 0.95 : 0.02}};
            taught.add(image.file, image.analysis);
        }
        taught.save();
        ml::TrainingJob job =
            smallJob("classifier", "student", json::parse(R"({"conditions": [{"id": "cyst", "oversampling": 3}],
            "teacher_weight": 1, "steps": 40, "width": 320, "height": 160, "learning_rate": 0.01})"));
        job.data = {{ml::Origin::Predicted, scratch_ / "drawn/taught.json"}};
        std::vector<double> losses;
        job.log = [&](const std::string& line) {
            if (line.starts_with("Step"))
                losses.push_back(QRegularExpression("teacher ([0-9.]+)").match(toQt(line)).captured(1).toDouble());
        };
        ml::trainClassifier(job);
        QCOMPARE_GT(losses.back(), 0);
        QCOMPARE_LT(losses.back(), 0.7 * losses.front());
    }

    void unmatchedRowsAndUnknownColumnsAreErrors() {
        writeFile(scratch_ / "first.csv", "image,x,y,caries\nsynthetic-1000,5,5,1\n1000,5,5,1\n");
        writeFile(scratch_ / "second.csv", "image,x,y,caires\nsynthetic-1000,5,5,1\n");
        ml::TrainingJob job = smallJob("classifier", "unmatched");
        job.toothLabels = {scratch_ / "first.csv", scratch_ / "second.csv"};
        const QString error = test::errorOf([&] { ml::trainClassifier(job); });
        PANTOMO_VERIFY_CONTAINS(error, "first.csv: rows that match no image of the data: 1, such as '1000' in line 3");
        PANTOMO_VERIFY_CONTAINS(error, "second.csv: the column 'caires'");
    }

    void uncoveredImagesAndBoxesTeachOnlyWhatTheyShow() {
        const std::vector<std::uint8_t> square(100, 1);
        const Analysis teeth{
            100, 100, {}, {}, {{11, Mask({0, 0, 10, 10}, square)}, {21, Mask({20, 0, 10, 10}, square)}}};
        create_directories(scratch_ / "set/labels");
        writeFile(scratch_ / "set/data.yaml", "names: [caries, crown]\n");
        writeFile(scratch_ / "set/labels/a.txt", "0 0.05 0.05 0.06 0.06\n1 0.25 0.05 0.1 0.1\n");
        writeFile(scratch_ / "coverage.csv", "image,caries,crown\na,0,1\n");
        const json conditions = json::parse(R"([{"id": "caries"}, {"id": "crown", "box_labels": true}])");
        const auto findings =
            ml::FindingReader(conditions, {}, {scratch_ / "coverage.csv"}).read(scratch_ / "set/images/a.png", teeth);
        QVERIFY(findings[0].teeth == (std::map<int, bool>{{11, true}}));
        QVERIFY(findings[1].teeth == (std::map<int, bool>{{11, false}, {21, true}}));
        QVERIFY(!findings[0].outlines && !findings[1].outlines);
    }

    void badRecipesAreExplained() {
        const auto error = [&](const json& changes) {
            return test::errorOf([&] { ml::trainClassifier(smallJob("classifier", "bad", changes)); });
        };
        PANTOMO_VERIFY_CONTAINS(error({{"batch", 0}}), "'batch' is 0");
        PANTOMO_VERIFY_CONTAINS(error({{"seed", "1"}}), "'seed' is");
        PANTOMO_VERIFY_CONTAINS(error({{"trunk", "2,2,2"}}), "'trunk' is");
        PANTOMO_VERIFY_CONTAINS(error({{"teacher_weight", "0,5"}}), "'teacher_weight' is");
        PANTOMO_VERIFY_CONTAINS(error({{"learnin_rate", 96}}), "the key 'learnin_rate' is unknown");
        PANTOMO_VERIFY_CONTAINS(error({{"width", 100}}), "divide by 32");
        PANTOMO_VERIFY_CONTAINS(error({{"kind", "segmenter"}}), "not a classifier");
        PANTOMO_VERIFY_CONTAINS(error(json::parse(R"({"conditions": [{"id": "cyst"}]})")),
                                "no training tooth has 'cyst'");
    }

    void aTableLabelsOnlyItsTeeth() {
        const std::vector<std::uint8_t> square(100, 1);
        const Analysis teeth{
            100, 100, {}, {}, {{11, Mask({0, 0, 10, 10}, square)}, {21, Mask({20, 0, 10, 10}, square)}}};
        const json conditions = json::parse(R"([{"id": "caries"}, {"id": "metallic_core"}])");
        writeFile(scratch_ / "table.csv", "image,x,y,metallic_core,caries\na,25,5,1,\na,50,50,1,1\nb,5,5,0,0\n");
        const auto findings = ml::FindingReader(conditions, {scratch_ / "table.csv"}).read(scratch_ / "a.png", teeth);
        QVERIFY(findings[0].teeth.empty() && !findings[0].outlines);
        QVERIFY(findings[1].teeth == (std::map<int, bool>{{21, true}}));

        writeFile(scratch_ / "table.csv", "image,x,y,width,height,metallic_core,caries\na,18,0,11,12,?,1\n"
                                          "a,5,5,,,0,\na,0,0,90,90,1,\n");
        const auto boxed = ml::FindingReader(conditions, {scratch_ / "table.csv"}).read(scratch_ / "a.png", teeth);
        QVERIFY(boxed[0].teeth == (std::map<int, bool>{{21, true}}));
        QVERIFY(boxed[1].teeth == (std::map<int, bool>{{11, false}}));
        QCOMPARE(boxed[1].unplacedRowCount, 1);

        writeFile(scratch_ / "table.csv", "image,x,y,caries\na,\"1,200\",5,1\n");
        PANTOMO_VERIFY_CONTAINS(
            test::errorOf([&] { const ml::FindingReader reader(conditions, {scratch_ / "table.csv"}); }),
            "thousands or decimals");
        writeFile(scratch_ / "table.csv", "image,x,y,caries\na,25,5,1\na,25,5,often\n");
        PANTOMO_VERIFY_CONTAINS(
            test::errorOf([&] { const ml::FindingReader reader(conditions, {scratch_ / "table.csv"}); }), "line 3");
    }
};

PANTOMO_TEST(TrainingTest)
#include "training_test.moc"
