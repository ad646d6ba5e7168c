#include "core/domain/tooth_matching.h"
#include "core/formats/annotations/coco.h"
#include "tests/core/project/import/labels/label_fixture.h"
#include "tests/support/fuzzer.h"

using namespace pantomo;
using namespace pantomo::test;

class ShapesTest : public QObject {
    Q_OBJECT

    static Path writeAnnotations(const LabelFixture& fixture, const std::string& annotations) {
        return fixture.writeText("a.json", R"({"annotations": [)" + annotations + R"(],
            "images": [{"id": 1, "file_name": "case1.png", "width": 900, "height": 400}],
            "categories": [{"id": 1, "name": "35"}, {"id": 2, "name": "36"}, {"id": 3, "name": "37"}, {"id": 4, "name": "caries"}, {"id": 5, "name": "tooth"}]})");
    }

private slots:
    void everyShapeIsCounted() {
        LabelFixture fixture;
        const ImportSummary summary = fixture.import({writeAnnotations(fixture, R"(
            {"image_id": 1, "category_id": 1, "bbox": [655, 210, 40, 120], "segmentation": [[]]},
            {"image_id": 1, "category_id": 2, "segmentation": [[0.4, 0.4, 0.6, 0.4, 0.6, 0.6, 0.4, 0.6]]},
            {"image_id": 1, "category_id": 3, "bbox": [2000, 900, 16, 50]},
            {"image_id": 2, "category_id": 3, "bbox": [20, 90, 16, 50]})")});
        QCOMPARE(fixture.getTeeth(1), std::vector{35});
        const QString text = toQt(summary.formatText());
        for (const char* expected : {"Shapes, imported: 1", "1 - the coordinates are fractions",
                                     "1 - the shape lies outside", "Shapes, failed: 1"})
            PANTOMO_VERIFY_CONTAINS(text, expected);
    }

    void boxReplacesSegmentationWithoutArea() {
        LabelFixture fixture;
        fixture.import({writeAnnotations(fixture, R"(
            {"image_id": 1, "category_id": 1, "bbox": [655, 210, 40, 120], "segmentation": [[5, 10, 10, 10, 15, 10]]},
            {"image_id": 1, "category_id": 2, "bbox": [705, 210, 40, 120], "segmentation": {"counts": [], "size": [400, 900]}},
            {"image_id": 1, "category_id": 3, "bbox": [755, 210, 40, 120], "segmentation": ""})")});
        QCOMPARE(fixture.getTeeth(1), (std::vector{35, 36, 37}));
    }

    void rotatedBoxAndNumberAttribute() {
        LabelFixture fixture;
        fixture.import({writeAnnotations(fixture, R"(
            {"image_id": 1, "category_id": 1, "bbox": [640, 20, 20, 60], "attributes": {"occluded": true, "rotation": 90.0}},
            {"image_id": 1, "category_id": 5, "bbox": [740, 200, 10, 80], "attributes": {"FDI": "36", "caries": true, "rotation": 45}})")});
        const Analysis analysis = *fixture.cases.currentOutlines(1);
        QVERIFY(findTooth(analysis, 35)->mask == filled({620, 40, 60, 20}));
        QVERIFY(findTooth(analysis, 36)->mask.contains(765, 220) && !findTooth(analysis, 36)->mask.contains(725, 220));
        QCOMPARE(fixture.getLabels(), "36 caries");
    }

    void pointsAndLinesAreFindings() {
        LabelFixture fixture;
        const auto makeMarker = [](const char* type, const char* points) {
            return nlohmann::json{{"label", "caries"}, {"shape_type", type}, {"points", nlohmann::json::parse(points)}};
        };
        fixture.import(
            {fixture.writeLabelMe({makeMarker("point", "[[620, 230]]"), makeMarker("line", "[[660, 230], [680, 240]]"),
                                   makeMarker("linestrip", "[[710, 230], [720, 240], [730, 230]]")})});
        QCOMPARE(fixture.getLabels(), "34 caries, 35 caries, 36 caries");
        QCOMPARE(fixture.resolveLabel(37, "caries"), false);
    }

    void unusableFindingLeavesConditionUnknown() {
        for (const Box& unusable : {Box{2000, 10, 5, 5}, Box{2, 2, 5, 5}}) {
            LabelFixture fixture;
            fixture.import({fixture.writeLabelMe(
                {LabelFixture::makeShape("caries", sampleBox(36)), LabelFixture::makeShape("caries", unusable)})});
            QCOMPARE(fixture.resolveLabel(36, "caries"), true);
            QCOMPARE(fixture.resolveLabel(37, "caries"), std::nullopt);
        }
    }

    void groupIdIsToothNumberOnlyIfAllAreFdi() {
        LabelFixture fixture;
        fixture.import({fixture.writeLabelMe({LabelFixture::makeShape("tooth", sampleBox(35), 1),
                                              LabelFixture::makeShape("tooth", sampleBox(36), 11)})});
        QCOMPARE(fixture.getTeeth(1).size(), 30U);
        fixture.import({fixture.writeLabelMe({LabelFixture::makeShape("tooth", sampleBox(35), 35),
                                              LabelFixture::makeShape("36", sampleBox(36), 2),
                                              LabelFixture::makeShape("caries", {690, 220, 16, 9}, 2)})});
        QCOMPARE(fixture.getTeeth(1), (std::vector{35, 36}));
        QCOMPARE(fixture.getLabels(), "36 caries");
    }

    void poseRowGivesItsBox() {
        for (const std::string header : {"kpt_shape: [2, 3]\n", ""}) {
            LabelFixture fixture;
            fixture.writeImage("set/images/a.png", 1);
            fixture.writeText("set/labels/a.txt", "0 0.75 0.6 0.1 0.5 0.75 0.38 2 0.75 0.82 2\n");
            fixture.import({fixture.writeText("set/data.yaml", header + "train: images\nnames:\n  0: '36'")});
            QVERIFY(fixture.cases.currentOutlines(2)->teeth.at(0).mask == filled({630, 140, 90, 200}));
        }
    }

    void implantsAndFindingOutlinesSurviveCoco() {
        LabelFixture fixture;
        Prediction caries{"caries", 0.9};
        caries.outline = filled({710, 215, 9, 7});
        CocoWriter writer(fixture.scratch / "model.json");
        writer.add(
            fixture.scratch / "case1.png",
            {900, 400, "m", Caution::None, {{36, filled(sampleBox(36)), 1, {caries}}, {246, filled(sampleBox(46))}}});
        writer.save();
        QVERIFY(writer.getText().contains(R"("name":"46 implant")"));
        fixture.import({.source = fixture.scratch / "model.json", .model = "other"});
        QCOMPARE(fixture.getTeeth(1), (std::vector{36, 246}));
        QVERIFY(findTooth(*fixture.cases.currentOutlines(1), 36)->prediction("caries")->outline == caries.outline);
    }

    void errorsNameCauseWithoutLibraryText_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("missing key") << R"({"images": [{"id": 1}], "annotations": []})" << "'file_name' is missing";
        QTest::newRow("wrong type") << R"({"images": [{"id": 1, "file_name": []}], "annotations": []})" << "wrong type";
        QTest::newRow("other format") << R"([{"id": 1, "data": {"image": "a.png"}}])" << "not supported";
        QTest::newRow("truncated") << R"({"images": [)" << "not valid JSON";
    }
    void errorsNameCauseWithoutLibraryText() {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        const Scratch scratch;
        writeFile(scratch / "a.json", text.toStdString());
        const QString error = errorOf([&] { readLabelledSet(scratch / "a.json"); });
        PANTOMO_VERIFY_CONTAINS(error, expected);
        QVERIFY(!error.contains("json.exception"));
    }

    void shortFileCannotExhaustMemory() {
        LabelFixture fixture;
        std::string zigzag = "0, 0";
        for (int index = 0; index < 50'000; ++index)
            zigzag += ", 900, 4000, 0, 0";
        fixture.import(
            {writeAnnotations(fixture, R"({"image_id": 1, "category_id": 1, "segmentation": [[)" + zigzag + "]]}")});
        PANTOMO_VERIFY_CONTAINS(fixture.errors, "maximum total length");
    }

    void fuzzedFilesGiveResultsOrErrors() {
        const Scratch scratch;
        fuzz(
            scratch / "a.json",
            {R"({"images": [{"id": 1, "file_name": "a.png"}], "categories": [{"id": 1, "name": "1-caries-36"}], "annotations": [
                 {"image_id": 1, "category_id": 1, "bbox": [1, 1, 3, 2], "attributes": {"rotation": 30, "fdi": 36}},
                 {"image_id": 1, "category_id": 1, "keypoints": [2, 2, 2]}, {"image_id": 1, "category_id": 1, "segmentation": [[1, 1], [5, 1], [5, 3]]}]})",
             R"({"imagePath": "a.png", "shapes": [{"label": "16 - 1st Molar", "group_id": 16, "shape_type": "linestrip", "points": [[1, 1], [6, 3]]}]})"},
            [&] {
                const LabelledSet set = readLabelledSet(scratch / "a.json");
                const ClassInterpreter interpreter(set, ConditionCatalog::getBuiltIn());
                for (const LabelledImage& image : set.images)
                    image.shapes({8, 4});
            });
    }
};

PANTOMO_TEST(ShapesTest)
#include "shapes_test.moc"
