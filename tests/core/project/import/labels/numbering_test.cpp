#include "core/domain/fdi.h"
#include "core/domain/tooth_matching.h"
#include "core/project/import/labels/quadrant_check.h"
#include "core/project/storage/case_reviews.h"
#include "core/project/storage/numbering_doubts.h"
#include "tests/core/project/import/labels/label_fixture.h"

#include <format>

using namespace pantomo;
using namespace pantomo::test;

class NumberingTest : public QObject {
    Q_OBJECT

    /// Caries on `stated`, outlined where the model has `located`.
    static Path writeDentex(const LabelFixture& fixture, int stated, int located) {
        return fixture.writeText("dentex.json",
                                 std::format(R"({{"images": [{{"id": 1, "file_name": "case1.png"}}],
            "categories_1": [{{"id": 0, "name": {}}}], "categories_2": [{{"id": 0, "name": {}}}], "categories_3": [{{"id": 0, "name": "Caries"}}],
            "annotations": [{{"image_id": 1, "category_id_1": 0, "category_id_2": 0, "category_id_3": 0, "bbox": [{}, {}, 38, 118]}}]}})",
                                             stated / 10, stated % 10, sampleBox(located).x, sampleBox(located).y));
    }

    /// The upper jaw is right; the lower quadrants are swapped, with caries on the tooth that is really 46.
    static Path writeSwappedLowerJaw(const LabelFixture& fixture) {
        std::vector<nlohmann::json> shapes = {LabelFixture::makeShape("caries", sampleBox(46))};
        for (const int tooth : {16, 26, 34, 36, 44, 46})
            shapes.push_back(LabelFixture::makeShape(std::to_string(fdi::isUpper(tooth) ? tooth : fdi::mirrored(tooth)),
                                                     sampleBox(tooth)));
        return fixture.writeLabelMe(shapes);
    }

    static std::size_t decide(LabelFixture& fixture, NumberingDecision decision) {
        return resolveNumberingDoubt(fixture.project, listNumberingDoubts(fixture.project).at(0), decision, noProgress,
                                     [&](const std::string& cause) { fixture.errors += toQt(cause); });
    }

private slots:
    void fileNumberPrecedesModelNumber() {
        for (const bool isLesion : {false, true}) {
            LabelFixture fixture;
            const Path file =
                isLesion
                    ? fixture.writeLabelMe({LabelFixture::makeShape("caries 17", {sampleBox(16).x + 5, 150, 9, 9})})
                    : writeDentex(fixture, 17, 16);
            PANTOMO_VERIFY_CONTAINS(toQt(fixture.import({file}).formatText()), "17 in the file, 16 by the model");
            fixture.cases.saveAnalysis(1, sampleAnalysis());
            QCOMPARE(fixture.getLabels(), "17 caries");
            QVERIFY(findTooth(*fixture.cases.currentTeeth(1), 17)->mask == filled(sampleBox(16)));
            QVERIFY(!hasTrustedTeeth(fixture.project, 1));

            fixture.import({fixture.writeLabelMe({LabelFixture::makeShape("impacted", sampleBox(38))})});
            QCOMPARE(fixture.getLabels(), "17 caries, 38 included_impacted");
        }
    }

    void toothThatModelMissedIsAdded() {
        LabelFixture fixture;
        QVERIFY(fixture.import({writeDentex(fixture, 46, 46)}).isClean());
        QCOMPARE(fixture.getTeeth(1).size(), 31U);
        QCOMPARE(fixture.resolveLabel(46, "caries"), true);
    }

    void contradictingQuadrantsAreUnknownUntilSwapped() {
        LabelFixture fixture;
        PANTOMO_VERIFY_CONTAINS(toQt(fixture.import({writeSwappedLowerJaw(fixture)}).formatText()),
                                "contradict the sides of the image (lower jaw)");
        QCOMPARE(fixture.cases.currentOutlines(1)->caution, Caution::ContradictingQuadrants);
        QVERIFY(!hasTrustedTeeth(fixture.project, 1));
        QCOMPARE(fixture.resolveLabel(36, "caries"), std::nullopt);

        QCOMPARE(decide(fixture, NumberingDecision::Swap), 1U);
        QVERIFY(hasTrustedTeeth(fixture.project, 1));
        for (const Tooth& tooth : fixture.cases.currentOutlines(1).value().teeth)
            QVERIFY(tooth.mask == filled(sampleBox(tooth.number)));
        QCOMPARE(fixture.resolveLabel(46, "caries"), true);
        QCOMPARE(fixture.resolveLabel(36, "caries"), false);
    }

    void confirmationKeepsNumbers() {
        LabelFixture fixture;
        fixture.import({writeSwappedLowerJaw(fixture)});
        decide(fixture, NumberingDecision::Confirm);
        QCOMPARE(fixture.cases.currentOutlines(1)->caution, Caution::None);
        QCOMPARE(fixture.resolveLabel(36, "caries"), true);
    }

    void swapWaitsForReviewWithContradictingNumbers() {
        LabelFixture fixture;
        fixture.import({writeSwappedLowerJaw(fixture)});
        ReviewStore(fixture.project)
            .append(1, "Ana", "edit", {.teeth = {{36, filled(sampleBox(46))}}, .fields = {{field::ownTeeth, "1"}}});
        QCOMPARE(decide(fixture, NumberingDecision::Swap), 0U);
        PANTOMO_VERIFY_CONTAINS(fixture.errors, "Ana has reviewed");
        QVERIFY(hasUnconfirmedNumbering(fixture.project, 1));
    }

    void singleTeethContradictAcrossSet() {
        LabelFixture fixture;
        for (const int index : {1, 2, 3}) {
            fixture.writeImage(std::format("set/{}.png", index), index);
            fixture.writeLabelMe({LabelFixture::makeShape("caries 36", sampleBox(46))},
                                 std::format("set/{}.json", index), std::format("{}.png", index));
        }
        fixture.import({fixture.scratch / "set"});
        QCOMPARE(listNumberingDoubts(fixture.project).at(0).source, "set");
        QCOMPARE(decide(fixture, NumberingDecision::Swap), 3U);
        QCOMPARE(fixture.getLabels(4), "46 caries");
    }

    void croppedQuadrantAndCorrectedFileRaiseNoDoubt() {
        LabelFixture fixture;
        fixture.import({writeSwappedLowerJaw(fixture)});
        fixture.import({fixture.writeLabelMe(
            {LabelFixture::makeShape("35", sampleBox(47)), LabelFixture::makeShape("36", sampleBox(46)),
             LabelFixture::makeShape("37", sampleBox(45)), LabelFixture::makeShape("caries", sampleBox(45))})});
        QVERIFY(!hasUnconfirmedNumbering(fixture.project, 1));
    }
};

PANTOMO_TEST(NumberingTest)
#include "numbering_test.moc"
