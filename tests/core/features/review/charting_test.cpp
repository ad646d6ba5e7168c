#include "core/domain/condition_catalog.h"
#include "core/domain/tooth_geometry.h"
#include "core/features/review/comparison.h"
#include "core/features/review/measurements.h"
#include "core/features/review/reliability_index.h"
#include "core/features/review/tooth_edits.h"
#include "core/features/review/worklist_query.h"
#include "core/formats/models/model_selection.h"
#include "core/imaging/mask_image.h"
#include "tests/core/features/review/review_fixture.h"

#include <QColor>
#include <numbers>
#include <opencv2/imgproc.hpp>

using namespace pantomo;
using namespace pantomo::test;

namespace {

void chart(CaseDocument& document, int tooth, const ToothCharting& charting) {
    document.edit("chart", [&](Review& review) { edits::chartTooth(review, tooth, charting); });
}

/// A 100 by 40 bar whose upper end is tilted `degrees` to the viewer's right.
Mask makeTiltedBar(double degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    return maskWhere({0, 0, 200, 200}, [angle](int x, int y) {
        return std::abs((x - 100) * std::sin(angle) - (y - 100) * std::cos(angle)) < 50 &&
               std::abs((x - 100) * std::cos(angle) + (y - 100) * std::sin(angle)) < 20;
    });
}

} // namespace

class ChartingTest : public QObject {
    Q_OBJECT

private slots:
    void findingsAreGroupedByToothInClinicalWords() {
        PatientProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        chart(document, 36,
              {.caries = {"D", LesionDepth::InnerDentine},
               .filling = {"MO"},
               .mesialBone = BoneLevel::MiddleThird,
               .note = "Tender to percussion."});
        judge(document, {36, "periapical_rarefaction"}, Verdict::Unsure);
        chart(document, 11, {.filling = {"OL"}});
        judge(document, {38, "included_impacted"});
        chart(document, 38, {.angulation = Angulation::Mesioangular, .canal = CanalRelation::Contact});
        const std::vector<ToothFindings> expected = {
            {11, "Filling (incisal, palatal)."},
            {36, "Caries (distal, into inner dentine); possible periapical radiolucency; alveolar bone loss (mesially "
                 "to the middle third of the root); filling (mesial, occlusal). Tender to percussion."},
            {38, "Impaction; mesioangular position; roots in contact with the mandibular canal."}};
        QVERIFY2(sample.buildReport().text.teeth == expected, formatPlainText(sample.buildReport(), false).c_str());
    }

    void bridgesAndImplantsAreCharted() {
        PatientProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        chart(document, 47, {.prosthesis = Prosthesis::BridgeAbutment});
        chart(document, 46, {.prosthesis = Prosthesis::Pontic});
        chart(document, 45, {.prosthesis = Prosthesis::BridgeAbutment});
        chart(document, 18, {.prosthesis = Prosthesis::Implant});
        chart(document, 25, {.prosthesis = Prosthesis::Implant});
        QCOMPARE(sample.buildReport().text.dentition,
                 Lines({"Missing teeth: 18, 25 and 46.", "Implants in the regions of 18 and 25.",
                        "Fixed bridge from 47 to 45, replacing 46."}));
        QVERIFY(!std::ranges::contains(sample.buildReport().text.teeth, 18, &ToothFindings::tooth));
        QVERIFY(document.review().teeth.at(225) == filled(sampleBox(25)));
    }

    void childIsWarnedAboutEvenWithoutDeciduousTeeth() {
        PatientProject sample;
        QCOMPARE(sample.buildReport().cautions, Lines());
        RadiographRecord record = sample.cases.radiograph(1);
        record.age = 9;
        sample.cases.updateDetails(record);
        QVERIFY(sample.buildReport().cautions.at(0).contains("unreliable in children"));
    }

    void worklistSearchIgnoresDiacritics() {
        PatientProject sample(2);
        setPatient(sample, 2, "P8", "Conceição João");
        const std::vector<WorklistRow> rows = WorklistStore(sample.project).rows();
        QCOMPARE(selectRows(rows, {"conceicao JOÃO"}), std::vector<std::size_t>{1});
    }

    void conditionColoursAreDistinct() {
        const std::vector<Condition>& conditions = ConditionCatalog::getBuiltIn().getConditions();
        const auto convertToLab = [](std::uint32_t colour) {
            const QColor rgb(colour);
            cv::Mat3f pixel(1, 1, cv::Vec3f(rgb.redF(), rgb.greenF(), rgb.blueF()));
            cv::cvtColor(pixel, pixel, cv::COLOR_RGB2Lab);
            return pixel(0, 0);
        };
        for (const Condition& first : conditions)
            for (const Condition& second : conditions)
                QVERIFY2(first.id == second.id ||
                             cv::norm(convertToLab(first.colour) - convertToLab(second.colour)) > 25,
                         (first.id + " and " + second.id).c_str());
    }

    void reliabilityIsReadWithoutTheEngine() {
        const SampleProject sample;
        const ModelManifest manifest = loadManifest(getShippedModel(ModelKind::Classifier));
        ReliabilityIndex index(sample.project.folder());
        QVERIFY(!manifest.conditions.empty());
        for (const std::string& condition : manifest.conditions) {
            const auto reliability = index.findReliability("segmenter-00000000 " + manifest.id, condition);
            QVERIFY2(reliability && reliability->sensitivity && reliability->precision, condition.c_str());
        }
        QVERIFY(!index.findReliability("classifier-00000000", "caries"));
    }

    void chartingFollowsItsToothAndItsVerdict() {
        PatientProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        chart(document, 36, {.caries = {"M"}, .note = "On 36"});
        chart(document, 35, {.note = "On 35"});
        document.edit("swap", [](Review& review) { edits::renumber(review, 36, 35); });
        QVERIFY(readCharting(document.review(), 35) == ToothCharting({.caries = {"M"}, .note = "On 36"}));
        QCOMPARE(readCharting(document.review(), 36).note, "On 35");
        judge(document, {35, "caries"}, Verdict::Absent);
        QCOMPARE(readCharting(document.review(), 35).caries.surfaces, "");
    }

    void angulationIsProposedFromTheOutlines_data() {
        QTest::addColumn<int>("tooth");
        QTest::addColumn<int>("tilt");
        QTest::addColumn<int>("expectedDegrees");
        QTest::addColumn<Angulation>("expected");
        QTest::newRow("48 mesial") << 48 << 45 << 40 << Angulation::Mesioangular;
        QTest::newRow("38 distal") << 38 << 30 << -25 << Angulation::Distoangular;
        QTest::newRow("48 horizontal") << 48 << 100 << 95 << Angulation::Horizontal;
        QTest::newRow("18 vertical") << 18 << 10 << -5 << Angulation::Vertical;
        QTest::newRow("28 mesial") << 28 << 35 << 30 << Angulation::Mesioangular;
    }
    void angulationIsProposedFromTheOutlines() {
        QFETCH(int, tooth);
        QFETCH(int, tilt);
        QFETCH(int, expectedDegrees);
        QFETCH(Angulation, expected);
        const Analysis teeth{
            200, 200, {}, Caution::None, {{tooth - 1, makeTiltedBar(5)}, {tooth, makeTiltedBar(tilt)}}};
        const AngulationProposal proposal = proposeAngulation(teeth, tooth).value();
        QCOMPARE_LE(std::abs(proposal.degrees - expectedDegrees), 1);
        QCOMPARE(proposal.angulation, expected);
        QVERIFY(!proposeAngulation({200, 200, {}, Caution::None, {{tooth, filled({0, 0, 50, 52})}}}, tooth));
    }

    void wideThirdMolarIsOrientedByItsRootTip() {
        const Mask molar =
            maskWhere({0, 0, 200, 200}, [](int x, int y) { // the crown at the right, one root to the left
                return (x >= 90 && x < 140 && std::abs(y - 100) < 36) ||
                       (x >= 50 && x < 90 && std::abs(y - 100) * 2 < x - 50);
            });
        QCOMPARE(proposeAngulation({200, 200, {}, Caution::None, {{48, molar}}}, 48).value().angulation,
                 Angulation::Horizontal);
    }

    void measurementsUseThePixelSpacing() {
        const Spacing spacing{0.2, 0.1, Spacing::Plane::Detector};
        QCOMPARE(describeAnnotation({AnnotationKind::Length, {{0, 0}, {30, 20}}, "Crest"}, spacing),
                 "Crest – Length: 5 mm at the detector");
        QCOMPARE(formatMeasurement({AnnotationKind::Angle, {{20, 0}, {0, 0}, {20, 10}}}, spacing), "45°");
        QCOMPARE(formatMeasurement({AnnotationKind::Lesion, {{0, 0}, {30, 0}, {30, 40}}}, {}), "50 px");
    }

    void damagedAnnotationsAreSkipped() {
        const Annotation annotation{AnnotationKind::Angle, {{1.25, 2}, {3, 4}, {5, 6}}, "\"歯\"", {36, "caries"}};
        const std::string encoded = encodeAnnotation(annotation);
        QVERIFY(decodeAnnotation(encoded) == annotation);
        for (std::size_t length = 0; length < encoded.size(); ++length)
            QVERIFY(!decodeAnnotation(encoded.substr(0, length)));
        QVERIFY(!decodeAnnotation(encodeAnnotation({AnnotationKind::Angle, {{1, 2}}})));
    }

    void comparisonListsChangesByTooth() {
        PatientProject sample(2);
        CaseDocument prior(sample.project, 1, "Ana");
        chart(prior, 36, {.caries = {"M", LesionDepth::Enamel}});
        judge(prior, {11, "caries"});
        judge(prior, {25, "caries"});
        judge(prior, {38, "included_impacted"});
        CaseDocument current(sample.project, 2, "Ana");
        chart(current, 36, {.caries = {"M", LesionDepth::Pulp}});
        judge(current, {11, "caries"}, Verdict::Absent);
        judge(current, {14, "metallic_core"});
        current.edit("delete", [](Review& review) { review.teeth.erase(25); });
        const auto listChanges = [&] {
            Lines lines;
            for (const ToothChange& change : compareCases(prior, current, sample.project.conditions()))
                lines.push_back(std::format("{} {}: {}", change.finding.tooth, change.term, describe(change.kind)));
            return lines;
        };
        QCOMPARE(listChanges(), Lines({"11 caries: No longer seen", "14 metal post: Not comparable",
                                       "25 missing tooth: New", "36 caries: Changed"}));
        prior.signOff();
        QCOMPARE(listChanges().at(1), "14 metal post: New");
        current.edit("clear", [](Review& review) { review.verdicts.erase({11, "caries"}); });
        QCOMPARE(listChanges().at(0), "11 caries: Not comparable");
    }

    void priorIsFoundAcrossNameSpellings() {
        PatientProject sample(3);
        setPatient(sample, 1, "P7", "ALVES MARIA J", "2019-01-01");
        setPatient(sample, 2, "P8", "Alves Maria", "2020-01-01");
        const auto priors = sample.cases.earlierRadiographs(sample.cases.radiograph(3));
        QVERIFY(priors.size() == 1 && priors.front().id == 1);
    }

    void worklistSortsByDateAndPatient() {
        PatientProject sample(3);
        setPatient(sample, 1, "P1", "costa Rui", "");
        const auto rows = WorklistStore(sample.project).rows();
        using Indices = std::vector<std::size_t>;
        QCOMPARE(selectRows(rows, {.order = WorklistOrder::DateDescending}), Indices({2, 1, 0}));
        QCOMPARE(selectRows(rows, {.order = WorklistOrder::DateAscending}), Indices({1, 2, 0}));
        QCOMPARE(selectRows(rows, {.order = WorklistOrder::Patient}), Indices({1, 2, 0}));
    }
};

PANTOMO_TEST(ChartingTest)
#include "charting_test.moc"
