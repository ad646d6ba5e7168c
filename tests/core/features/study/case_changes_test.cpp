#include "core/features/housekeeping/corrections.h"
#include "core/features/study/case_replacement.h"
#include "core/features/study/session.h"
#include "core/features/study/study_crop.h"
#include "tests/support/study_fixture.h"

using namespace pantomo;

/// Replacement of chosen cases and whole radiographs, and masking of stored images.
class CaseChangesTest : public QObject {
    Q_OBJECT

private slots:
    void replacesPickedToothByChoice() {
        test::StudyFixture fixture(2);
        StudyDesign design = fixture.design(SamplingMethod::HandPicked);
        design.picks = {{1, 11}, {2, 36}};
        Study study = fixture.create(design);
        const StudyCase other = study.findCase("c002");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { replaceCase(study, "c001"); }), "choose the tooth");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { replaceCase(study, "c001", ToothPick{2, 55}); }), "no tooth 55");
        PANTOMO_VERIFY_CONTAINS(
            test::errorOf([&] { replaceCase(study, "c001", ToothPick{*other.radiograph, other.tooth}); }), "already");
        const test::Outcome outcome = test::runCli({"study", "replace-case", pathToQt(fixture.project.folder()), "c001",
                                                    "--radiograph", "CANARY-1", "--tooth", "47"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QCOMPARE(study.findCase("c001").tooth, 47);
        const Analysis analysis = *CaseStore(fixture.project).modelAnalysis(2);
        QCOMPARE(study.ratings().probabilities(0, 0)[0],
                 std::ranges::find(analysis.teeth, 47, &Tooth::number)->predictions[0].probability);
        QCOMPARE(study.history().log.back().event.id, "case_exchanged");
    }

    void refusesChoiceForDrawnCase() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(fixture.design());
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { replaceCase(study, "c001", ToothPick{2, 47}); }),
                                "cannot be chosen");
    }

    void replacesReadyMadeCrop() {
        test::StudyFixture fixture(0);
        StudyDesign design = fixture.design(SamplingMethod::CropFolder);
        create_directory(design.cropFolder = fixture.scratch / "crops");
        cv::imwrite(toUtf8(design.cropFolder / "old.png"), cv::Mat(40, 40, CV_8U, cv::Scalar(10)));
        cv::imwrite(toUtf8(fixture.scratch / "new.png"), cv::Mat(50, 50, CV_8U, cv::Scalar(20)));
        Study study = fixture.create(design);
        replaceCase(study, "c001", fixture.scratch / "new.png");
        QCOMPARE(study.findCase("c001").source, "new.png");
        QCOMPARE(pixelsOf(study.store().crop(study.findCase("c001").id)).rows, 50);
    }

    void replacesWholeRadiograph() {
        test::StudyFixture fixture(4);
        StudyDesign design = fixture.design();
        design.protocol.caseUnit = CaseUnit::Radiograph;
        design.protocol.sampling.randomCases = 2;
        design.protocol.arms = makeAidedArms("CANARY model");
        Study study = fixture.create(design);
        const Id secondStudent = study.addReader({"Eve", Group::Student});
        const Id oldRadiograph = *study.findCase("c001").radiograph;
        QVERIFY(replaceCase(study, "c001").empty());
        const std::vector<StudyCase> cases = study.store().cases();
        QCOMPARE(cases.size(), 64U);
        QCOMPARE(cases.back().code, "c096");
        QVERIFY(cases.back().radiograph != oldRadiograph && cases.back().radiograph != cases.front().radiograph);
        const ProjectReading reading(study, secondStudent);
        QCOMPARE(reading.tasks().size(), 64U);
        QCOMPARE(reading.tasks().back().screen, 1U);
        QVERIFY(getCurrentSession(study, secondStudent).arm !=
                getCurrentSession(study, study.readerNamed("Di").id).arm);
        QVERIFY(isDecided(study.ratings().answers(0, 0)[63]));
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { replaceCase(study, "c096"); }), "no other tooth");
    }

    void masksStoredImages_data() {
        QTest::addColumn<bool>("hasToothBox");
        QTest::addColumn<bool>("isFlipped");
        QTest::newRow("known position") << true << false;
        QTest::newRow("format 1") << false << false;
        QTest::newRow("flipped after the draw") << true << true;
    }

    void masksStoredImages() {
        QFETCH(bool, hasToothBox);
        QFETCH(bool, isFlipped);
        test::StudyFixture fixture(1);
        StudyDesign design = fixture.design(SamplingMethod::HandPicked);
        design.protocol.view.wholeImage = true;
        design.picks = {{1, 11}};
        const Study study = fixture.create(design);
        const StudyCase item = study.findCase("c001");
        const Crop crop = study.store().crop(item.id);
        const cv::Mat wholeImage = pixelsOf({study.store().getImage(*item.image), {}});
        if (!hasToothBox)
            fixture.project.database().run("UPDATE study_cases SET x = 0, y = 0, width = 0, height = 0");
        if (isFlipped)
            reorientRadiograph(fixture.project, 1, orientations::horizontalFlip);
        const cv::Rect area(item.box.x - 8, item.box.y + 5, 14, 9);
        releaseRadiograph(fixture.project, 1,
                          {{isFlipped ? 480 - area.br().x : area.x, area.y, area.width, area.height}});

        const auto getDifference = [](const cv::Mat& original, const cv::Rect& masked, const Crop& stored) {
            double darkestValue = 0;
            cv::minMaxLoc(original, &darkestValue);
            cv::Mat expected = original.clone();
            expected(masked).setTo(darkestValue);
            return cv::norm(expected, pixelsOf(stored), cv::NORM_INF);
        };
        QCOMPARE(getDifference(pixelsOf(crop), area - toRect(item.box).tl() + toRect(crop.target).tl(),
                               study.store().crop(item.id)),
                 0);
        QCOMPARE(getDifference(wholeImage, area, {study.store().getImage(*item.image), {}}), 0);
        QCOMPARE(study.history().log.back().event.id, "case_masked");
    }

    void blanksImageThatCannotBeLocated() {
        test::StudyFixture fixture(2);
        StudyDesign design = fixture.design(SamplingMethod::HandPicked);
        design.picks = {{1, 11}};
        const Study study = fixture.create(design);
        fixture.project.database().run("UPDATE study_cases SET radiograph = 2");
        releaseRadiograph(fixture.project, 2, {{0, 0, 5, 5}});
        const cv::Mat pixels = pixelsOf(study.store().crop(study.findCase("c001").id));
        QCOMPARE(cv::countNonZero(pixels != pixels.at<std::uint8_t>(0)), 0);
    }
};

PANTOMO_TEST(CaseChangesTest)
#include "case_changes_test.moc"
