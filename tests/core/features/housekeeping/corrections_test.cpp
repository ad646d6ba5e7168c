#include "core/domain/tooth_matching.h"
#include "core/features/housekeeping/corrections.h"
#include "core/features/maintenance/project_check.h"
#include "core/features/review/case_document.h"
#include "core/imaging/reorient.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/storage/deidentification.h"
#include "tests/support/dicom/dicom_fixture.h"
#include "tests/support/project/sample_case.h"

using namespace pantomo;

class CorrectionsTest : public QObject {
    Q_OBJECT

    static int findCariousTooth(const Analysis& analysis) {
        return std::ranges::find_if(analysis.teeth,
                                    [](const Tooth& tooth) { return tooth.prediction("caries")->positive(); })
            ->number;
    }

private slots:
    void teethAndFindingsAreRenumbered() {
        using namespace orientations;
        const std::vector<std::pair<std::vector<Orientation>, int>> cases = {
            {{horizontalFlip}, 46}, {{verticalFlip}, 26},
            {{halfTurn}, 16},       {{clockwiseTurn, clockwiseTurn}, 16},
            {{clockwiseTurn}, 36},  {{horizontalFlip, horizontalFlip}, 36}};
        for (const auto& [steps, expectedTooth] : cases) {
            test::SampleProject sample;
            sample.cases.saveLabels(1, LabelSource::Report, "report", {{36, "caries"}});
            CaseDocument(sample.project, 1, "Ana").edit("Confirm", [](Review& review) {
                review.verdicts[{36, "caries"}] = Verdict::Present;
            });
            const cv::Mat original = loadRadiograph(sample.cases.radiograph(1).file).pixels;
            Orientation total;
            for (const Orientation& step : steps) {
                reorientRadiograph(sample.project, 1, step);
                total = total.append(step);
            }
            const CaseDocument document(sample.project, 1, "Ana");
            const Box expectedBox = reorientBox(test::sampleBox(36), total, original.size());
            QVERIFY(
                test::arePixelsEqual(loadRadiograph(document.record().file).pixels, reorientPixels(original, total)));
            QCOMPARE(findCariousTooth(*sample.cases.modelAnalysis(1)), expectedTooth);
            QCOMPARE(findCariousTooth(document.teeth()), expectedTooth);
            QVERIFY(findTooth(document.teeth(), expectedTooth)->mask == test::filled(expectedBox));
            QVERIFY(findTooth(document.teeth(), expectedTooth)->prediction("caries")->evidence.area == expectedBox);
            QVERIFY(document.review().verdict({expectedTooth, "caries"}) == Verdict::Present);
            QCOMPARE(sample.cases.labels(1, LabelSource::Report).value().at(0).tooth, 36);
            QCOMPARE(checkProject(sample.project, noProgress).problems, std::vector<std::string>());
            QVERIFY(importRadiograph(sample.project, sample.scratch / "case1.png").duplicate);
        }
    }

    void aSignedReportIsNotFlipped() {
        test::SampleProject sample;
        reassignRadiograph(sample.project, 1, {"7", "", "Alves^Maria"});
        CaseDocument(sample.project, 1, "Ana").signOff();
        const test::Outcome outcome = test::runCli({"radiograph", "flip", pathToQt(sample.project.folder()), "1"});
        QCOMPARE(outcome.status, 1);
        PANTOMO_VERIFY_CONTAINS(outcome.errors, "Amend");
        QVERIFY(sample.cases.modelAnalysis(1) == test::sampleAnalysis());
        QVERIFY(sample.cases.radiograph(1).orientation.isIdentity());
    }

    void reassigningTakesTheKnownPatientAndDropsTheOrder() {
        test::SampleProject sample;
        reassignRadiograph(sample.project, 1, {"7", "NORTH", "Alves^Maria", "1980-06-15"}, "F");
        const Id id =
            importRadiograph(sample.project, test::writeDicom(sample.scratch / "a.dcm", test::createNoise(1),
                                                              {{DCM_AccessionNumber, "A1"}, {DCM_PatientSex, "M"}}))
                .id;
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { reassignRadiograph(sample.project, id, {"7", "", "Silva Bo"}); }),
                                "Alves Maria");
        reassignRadiograph(sample.project, id, {"7"});
        QVERIFY(sample.cases.radiograph(id).getExposure() ==
                Exposure("7", "Alves Maria", "2024-01-02", 43, "NORTH", "1980-06-15", "F", "", "", "", "Alves^Maria"));
    }

    void masksFollowAFlip() {
        test::SampleProject sample;
        const QString project = pathToQt(sample.project.folder());
        QCOMPARE(test::runCli({"radiograph", "release", project, "1", "--mask", "2000,0,5,5"}).status, 1);
        QCOMPARE(test::runCli({"radiograph", "release", project, "1", "--mask", "0,0,100,20", "--mask", "0,390,50,50"})
                     .status,
                 0);
        QCOMPARE(test::runCli({"radiograph", "flip", project, "1"}).status, 0);
        QVERIFY(sample.cases.radiograph(1).maskedAreas == std::vector<Box>({{800, 0, 100, 20}, {850, 390, 50, 10}}));
    }
};

PANTOMO_TEST(CorrectionsTest)
#include "corrections_test.moc"
