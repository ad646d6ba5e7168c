#include "core/features/study/candidates.h"
#include "core/features/study/lock.h"
#include "core/features/study/study_crop.h"
#include "core/features/study/study_events.h"
#include "tests/support/study_fixture.h"

#include <set>

using namespace pantomo;

class DesignTest : public QObject {
    Q_OBJECT

    static std::vector<std::pair<Id, int>> teethOf(const std::vector<Candidate>& cases) {
        std::vector<std::pair<Id, int>> teeth;
        teeth.reserve(cases.size());
        for (const Candidate& item : cases)
            teeth.emplace_back(*item.radiograph, item.tooth);
        return teeth;
    }

private slots:
    void importedLabelsSpeakOnlyOfTheirOwnConditions() {
        test::StudyFixture fixture(2);
        CaseStore cases(fixture.project);
        cases.saveLabels(1, LabelSource::Imported, "posts", {{11, "metallic_core"}}, {},
                         std::set<std::string>{"metallic_core"});
        cases.saveLabels(2, LabelSource::Imported, "fillings", {{11, "endodontic_treatment"}}, {},
                         std::set<std::string>{"endodontic_treatment"});
        Protocol protocol = fixture.design().protocol;
        protocol.sampling.labels = LabelChoice::Imported;
        const std::vector<Candidate> teeth = projectTeeth(fixture.project, protocol);
        QVERIFY(teeth.size() > 2);
        for (const Candidate& tooth : teeth)
            QCOMPARE(tooth.labelled[0], tooth.radiograph == 1 ? Answer::None : toAnswer(tooth.tooth == 11));
    }

    void aToothWithoutLabelsIsNotTakenForASoundOne() {
        test::StudyFixture fixture(2);
        CaseStore(fixture.project).saveLabels(1, LabelSource::Imported, "fillings", {{11, "endodontic_treatment"}});
        StudyDesign design = fixture.design(SamplingMethod::Stratified);
        design.protocol.conditions.resize(1);
        design.protocol.sampling.labels = LabelChoice::Imported;
        design.protocol.sampling.split.clear();
        design.protocol.sampling.withoutFindings = 60;
        const auto teeth = teethOf(drawCases(fixture.project, design).cases);
        QVERIFY(teeth.size() > 2);
        QVERIFY(std::ranges::all_of(teeth, [](const auto& tooth) { return tooth.first == 1; }));
    }

    void buildsThePapersExpertSet() {
        test::StudyFixture fixture(8);
        StudyDesign design = fixture.design(SamplingMethod::ModelErrors);
        const Selection selection = drawCases(fixture.project, design);
        const auto teeth = teethOf(selection.cases);
        QCOMPARE(std::set(teeth.begin(), teeth.end()).size(), 78U);
        QVERIFY(selection.shortfalls.empty());
        for (std::size_t index = 0; index < 13; ++index) {
            for (const auto& [kind, predicted, labelled] : {std::tuple(":true_positive", true, true),
                                                            {":false_positive", true, false},
                                                            {":false_negative", false, true}}) {
                QCOMPARE(std::ranges::count_if(selection.cases,
                                               [&](const Candidate& item) {
                                                   return item.stratum == builtInConditions()[index].id + kind &&
                                                          item.split == "test" &&
                                                          item.predicted[index] == toAnswer(predicted) &&
                                                          item.labelled[index] == toAnswer(labelled);
                                               }),
                         2);
            }
        }
        QCOMPARE(teethOf(drawCases(fixture.project, design).cases), teeth);
        design.protocol.plan.seed = 2;
        QVERIFY(teethOf(drawCases(fixture.project, design).cases) != teeth);
    }

    void listsShortfalls() {
        test::StudyFixture fixture(2, 1);
        StudyDesign design = fixture.design(SamplingMethod::ModelErrors);
        design.protocol.sampling.truePositives = 50;
        const Study study = fixture.create(design);
        const std::vector<LogEvent> shortfalls = study.protocol().shortfalls;
        PANTOMO_VERIFY_CONTAINS(toQt(describeStudyEvent(shortfalls.at(0))), "Not assessed by the model");
        PANTOMO_VERIFY_CONTAINS(toQt(describeStudyEvent(shortfalls.at(1))), "Endodontic treatment, true positives: ");
        // What the model does not assess is missing, never absent.
        const Ratings ratings = study.ratings();
        QVERIFY(std::ranges::none_of(ratings.answers(*ratings.firstMember(Group::Model), 1), isDecided));
        design.protocol.sampling.split = "validation";
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { drawCases(fixture.project, design); }), "split 'validation'");
    }

    void aStratumGivesWayToOneThatHasNoOtherTooth() {
        StudyDesign design{
            {"x",
             withKeys({{"a", "A"}, {"b", "B"}}),
             {.method = SamplingMethod::Stratified, .perCondition = 1, .withoutFindings = 0, .split = ""}}};
        const Candidate both{.predicted = Answers(2), .labelled = decodeAnswers("11")};
        const Candidate onlyFirst{.predicted = Answers(2), .labelled = decodeAnswers("10")};
        for (design.protocol.plan.seed = 0; design.protocol.plan.seed < 8; ++design.protocol.plan.seed)
            QCOMPARE(selectCases({both, onlyFirst}, design).cases.size(), 2U);
    }

    void takesPickedTeethAndReadyMadeCrops() {
        test::StudyFixture fixture(1);
        StudyDesign design = fixture.design(SamplingMethod::HandPicked);
        design.picks = {{1, 36}};
        QCOMPARE(fixture.create(design).store().cases().at(0).tooth, 36);

        design = fixture.design(SamplingMethod::CropFolder);
        design.protocol.name = "Crops";
        std::filesystem::create_directory(design.cropFolder = fixture.scratch / "crops");
        cv::imwrite(toUtf8(design.cropFolder / "a.png"), cv::Mat(50, 40, CV_16U, cv::Scalar(3000)));
        const Study study = fixture.create(design);
        QCOMPARE(pixelsOf(study.store().crop(study.store().cases().at(0).id)).at<std::uint16_t>(0, 0), 3000);
        QVERIFY(!study.ratings().firstMember(Group::Model));

        design.protocol.name = "Whole";
        cv::imwrite(toUtf8(design.cropFolder / "b.png"), cv::Mat(600, 1200, CV_8U, cv::Scalar(9)));
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { fixture.create(design); }), "whole radiograph");
        QCOMPARE(StudyStore::all(fixture.project).size(), 2U);
    }

    void cropsKeepTheResolutionAndStopAtTheMargin() {
        cv::Mat pixels(1292, 2440, CV_8U, cv::Scalar(255));
        pixels(cv::Rect(244, 104, 1952, 1084)) = 100;
        const Crop middle = cropForReaders(pixels, {1200, 600, 80, 200});
        QCOMPARE(pixelsOf(middle).size(), cv::Size(380, 380));
        QVERIFY(middle.target == (Box{150, 90, 80, 200}));
        for (const Box& tooth : {Box{250, 110, 80, 200}, Box{2150, 1050, 80, 200}, Box{0, 0, 30, 30}}) {
            const Crop crop = cropForReaders(pixels, tooth);
            const cv::Mat shown = pixelsOf(crop);
            QCOMPARE(toRect(crop.target).size(), toRect(tooth).size());
            shown(toRect(crop.target)) = 0;
            QCOMPARE(cv::countNonZero(shown == 255), 0);
        }
    }

    void eachReaderHasAStoredOrder() {
        test::StudyFixture fixture;
        StudyDesign design = fixture.design();
        design.protocol.repeats = 3;
        design.protocol.practice = 2;
        const Study study = fixture.create(design);
        const ProjectReading ana(study, study.readerNamed("Ana").id);
        QCOMPARE(ana.tasks().size(), 17U);
        QVERIFY(ana.tasks()[1].practice && !ana.tasks()[2].practice);
        QVERIFY(!std::ranges::equal(ana.order(), study.store().tasks(study.readerNamed("Bo").id), {},
                                    &StudyTask::studyCase, &StudyTask::studyCase));
        for (auto task = ana.order().begin(); task != ana.order().end(); ++task)
            if (task->repeat)
                QVERIFY(task - std::ranges::find(ana.order(), task->studyCase, &StudyTask::studyCase) >= 4);
        test::StudyFixture::simulate(study, "Ana");
        QCOMPARE(study.ratings().cases().size(), 12U);
        QCOMPARE(std::ranges::count_if(study.ratings().repeats(2, 0), isDecided), 3);
        QVERIFY(ana.feedback(0).empty()); // not before the answer
        const ProjectReading later(study, study.readerNamed("Ana").id);
        QCOMPARE(later.feedback(0).size(), 13U);
        QVERIFY(later.feedback(2).empty());
    }

    void freezesAtTheFirstAnswer() {
        test::StudyFixture fixture;
        Study study = fixture.create(fixture.design());
        const auto count = [&](LogKind kind) { return std::ranges::count(study.history().log, kind, &LogEntry::kind); };
        study.amend({.quorum = 3}, "");
        study.logResultsAccess(ResultsAccess::Export);
        QCOMPARE(count(LogKind::Amendment) + count(LogKind::Look), 0);

        test::StudyFixture::simulate(study, "Ana");
        const std::string before = protocolJson(study.protocol());
        CaseStore(fixture.project).saveAnalysis(2, {480, 240, "newer"});
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { study.amend({}, ""); }), "needs a reason");
        QCOMPARE(protocolJson(study.protocol()), before);
        QCOMPARE(std::ranges::count_if(study.ratings().answers(0, 0), isDecided), 12);
        study.amend({}, "an expert left");
        QCOMPARE(describeStudyEvent(study.history().log.back().event),
                 "The quorum changed from 3 to 2. Reason: an expert left");
        study.addReader({"Late", Group::Student});
        study.logResultsAccess(ResultsAccess::AgreementPage);
        QCOMPARE(count(LogKind::Amendment), 2);
        QCOMPARE(count(LogKind::Look), 1);

        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { study.remove(); }), "has answers");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { study.removeReader(study.readerNamed("Ana").id); }), "answers");
        study.setClosed(true);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { test::StudyFixture::simulate(study, "Bo"); }), "closed");
    }

    void locksWithoutStoringThePassphrase() {
        test::StudyFixture fixture(2);
        StudyDesign design = fixture.design();
        design.passphrase = "molar 36";
        const Study study = fixture.create(design);
        QVERIFY(acceptsPassphrase(study, "molar 36") && !acceptsPassphrase(study, ""));
        QVERIFY(!toQt(study.store().record().passphrase + protocolJson(study.protocol())).contains("molar 36"));
    }

    void refusesAProtocolItWouldMisread() {
        const auto errorFor = [](const char* json) { return test::errorOf([&] { parseProtocol(json, "p.json"); }); };
        PANTOMO_VERIFY_CONTAINS(errorFor(R"({"analysis": {"Ties": "present"}})"), "'Ties' is unknown");
        PANTOMO_VERIFY_CONTAINS(errorFor(R"({"analysis": {"quorum": 2.5}})"), "'quorum'");
        PANTOMO_VERIFY_CONTAINS(errorFor(R"({"pantomo_protocol": 3})"), "newer Pantomo");
        PANTOMO_VERIFY_CONTAINS(errorFor("{"), "p.json");
    }
};

PANTOMO_TEST(DesignTest)
#include "design_test.moc"
