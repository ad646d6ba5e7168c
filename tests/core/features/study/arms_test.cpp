#include "core/features/agreement/methods.h"
#include "core/features/study/package.h"
#include "core/features/study/ratings_import.h"
#include "core/features/study/session.h"
#include "core/features/study/study_crop.h"
#include "tests/support/study_fixture.h"

using namespace pantomo;

/// Crossover sessions, aided reading, ratings and whole-radiograph cases.
class ArmsTest : public QObject {
    Q_OBJECT

    static StudyDesign makeCrossover(const test::StudyFixture& fixture) {
        StudyDesign design = fixture.design();
        design.protocol.conditions.resize(2);
        design.protocol.sampling.randomCases = 3;
        design.protocol.arms = makeAidedArms("CANARY model");
        design.protocol.washoutDays = 14;
        return design;
    }
    static void answerAll(Reading&& reading, const char* answers) {
        for (std::size_t position = 0; position < reading.tasks().size(); ++position)
            reading.answer(position, decodeAnswers(answers), 2000);
    }
    static void backdateResponses(Project& project, int dayCount) {
        project.database().run("UPDATE study_responses SET created = strftime('%Y-%m-%dT%H:%M:%SZ', created, ?)",
                               std::to_string(-dayCount) + " days");
    }
    static Id addStudentStartingIn(Study& study, const char* arm) {
        for (int number = 0;; ++number)
            if (const Id reader = study.addReader({"S" + std::to_string(number), Group::Student});
                getCurrentSession(study, reader).arm == arm)
                return reader;
    }

private slots:
    void crossoverIsSeededAndBalanced() {
        test::StudyFixture fixture(2);
        StudyDesign design = makeCrossover(fixture);
        const auto drawFirstArms = [&](const std::string& name, std::uint64_t seed) {
            design.protocol.name = name;
            design.protocol.plan.seed = seed;
            Study study = createStudy(fixture.project, design);
            std::string initials;
            for (int number = 0; number < 12; ++number)
                initials += getCurrentSession(study, study.addReader({std::to_string(number), Group::Student})).arm[0];
            return initials;
        };
        const std::string initials = drawFirstArms("First", 1);
        QCOMPARE(std::ranges::count(initials, 'a'), 6);
        QCOMPARE(drawFirstArms("Same seed", 1), initials);
        QVERIFY(drawFirstArms("Other seed", 2) != initials);
    }

    void refusesPrimaryComparisonOfUnknownArm() {
        test::StudyFixture fixture(2);
        StudyDesign design = makeCrossover(fixture);
        design.protocol.plan.primary = {Group::Student, Group::Student, Standard::Majority, 0, "aidde", "unaided"};
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { fixture.create(design); }), "names the arm 'aidde'");
    }

    void washoutIsEnforced() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(makeCrossover(fixture));
        const Id reader = addStudentStartingIn(study, "unaided");
        ProjectReading first(study, reader);
        answerAll(ProjectReading(study, reader), "00");
        backdateResponses(fixture.project, 13);
        const ProjectReading waiting(study, reader);
        QVERIFY(waiting.tasks().empty() && !waiting.brief().opensAt.empty() && waiting.brief().aidModel.empty());
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { writePackage(study, reader, fixture.scratch / "p"); }), "washout");
        const ResponseHistories early = {{study.store().tasks(reader).back().token, {{"t", 0, decodeAnswers("11")}}}};
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { mergeResponses(study, reader, early); }), "washout");

        backdateResponses(fixture.project, 2);
        QCOMPARE(ProjectReading(study, reader).brief().arm, "aided");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { first.answer(0, decodeAnswers("11"), 1); }), "session 1 has ended");
        answerAll(ProjectReading(study, reader), "10");
        QCOMPARE(study.history().record.shortestWashoutDays.value_or(0), 15);
        const Ratings ratings = study.ratings();
        const std::size_t aided = ratings.raters().size() - 1;
        QCOMPARE(ratings.getArms(), (std::vector<std::string>{"unaided", "aided"}));
        QCOMPARE(ratings.answers(aided - 1, 0)[0], Answer::Absent);
        QCOMPARE(ratings.answers(aided, 0)[0], Answer::Present);
        QCOMPARE(ratings.getSeconds(aided)[0], 2.0);
    }

    void importRespectsWashoutAndIsReported() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(makeCrossover(fixture));
        const auto importRows = [&](const std::string& rows) {
            writeFile(fixture.scratch / "table.csv", "case,group,condition,answer,reader,arm,simulated\n" + rows);
            importIntoStudy(study, readRatings(fixture.scratch / "table.csv"));
        };
        const auto getMethods = [&] {
            Results results = Results::of(study);
            results.compute(Results::Intervals::Without);
            return toQt(methodsParagraph(results));
        };
        const std::string prefix = "c001,student,endodontic_treatment,1,";
        const std::string bothArms = prefix + "Di,unaided\n" + prefix + "Di,aided\n";
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { importRows(bothArms); }), "the washout cannot end before");
        QVERIFY(study.history().frozen.empty());
        fixture.project.database().run("UPDATE study_log SET created = '2020-01-01T00:00:00Z'");
        importRows(bothArms + "c001,expert,endodontic_treatment,1,Ana,,1\n");
        QVERIFY(study.readerNamed("Ana").simulated);
        QCOMPARE(study.history().record.unverifiedWashoutCount, 1);
        QVERIFY(!study.history().record.shortestWashoutDays);
        PANTOMO_VERIFY_CONTAINS(getMethods(), "the washout between them were not recorded");
        QVERIFY(!getMethods().contains("Readers saw") && !getMethods().contains("seeded order"));

        answerAll(ProjectReading(study, addStudentStartingIn(study, "unaided")), "00");
        const std::string secondArm = prefix + study.people().back().name + ",aided\n";
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { importRows(secondArm); }), "the washout cannot end before");
        backdateResponses(fixture.project, 15);
        importRows(secondArm);
        PANTOMO_VERIFY_CONTAINS(getMethods(), "could not be verified for 2 readers");
    }

    void unaidedPackagesHoldNoModelOutput() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(makeCrossover(fixture));
        for (const Id reader : {study.readerNamed("Ana").id, addStudentStartingIn(study, "unaided")}) {
            const Path file = fixture.scratch / std::to_string(reader);
            writePackage(study, reader, file);
            const std::string bytes = readFile(file, 100 * mebibyte);
            QVERIFY(!bytes.contains("CANARY") && !bytes.contains("0.4375"));
            for (const Response& output : study.store().responses(study.store().readers().front().id))
                QVERIFY(!bytes.contains(encodeNumbers(output.probabilities).substr(0, 8)));
            for (const PackageTask& task : PackageFile::open(file).tasks())
                QVERIFY(task.aidAnswers.empty());
            QCOMPARE(PackageReading(file).tasks().size(), 3U);
        }
    }

    void aidedReaderSeesOnlyTheNamedModel() {
        test::StudyFixture fixture(2);
        Analysis other = *CaseStore(fixture.project).modelAnalysis(2);
        other.model = "Rival";
        for (Tooth& tooth : other.teeth)
            tooth.predictions = {{"endodontic_treatment", 0.96875}};
        CaseStore(fixture.project).saveTeeth(2, LayerKind::OutsideModel, other);
        Study study = fixture.create(makeCrossover(fixture));
        const Id reader = addStudentStartingIn(study, "aided");
        const Path file = fixture.scratch / "aided";
        writePackage(study, reader, file);
        const std::string bytes = readFile(file, 100 * mebibyte);
        QVERIFY(!bytes.contains("Rival") && !bytes.contains("0.96875"));
        auto outputs = newestResponses(study.store().responses(study.store().readers().at(1).id));
        const Response& expected = outputs[{study.store().tasks(reader).front().studyCase, false}];
        QCOMPARE(PackageReading(file).tasks()[0].aid.at(1).probability, expected.probabilities.at(1));
        answerAll(PackageReading(file), "01");
        QCOMPARE(mergePackage(fixture.project, file).added, 3);
        QCOMPARE(study.store().responses(reader).back().arm, "aided");
        QCOMPARE(mergePackage(fixture.project, file).known, 3);
    }

    void referenceArmMustBeUnaided() {
        test::StudyFixture fixture(2);
        StudyDesign design = makeCrossover(fixture);
        design.protocol.expertsReadArms = true;
        std::ranges::reverse(design.protocol.arms);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { fixture.create(design); }), "must be unaided");
    }

    void gradesAndConfidenceReachTheRatings() {
        test::StudyFixture fixture(2);
        StudyDesign design = fixture.design();
        design.protocol.conditions.resize(2);
        design.protocol.conditions[0].grades = {"C1", "C2", "C3", "C4"};
        design.protocol.confidenceLevels = 5;
        Study study = fixture.create(design);
        const Id reader = study.readerNamed("Ana").id;
        const Path file = fixture.scratch / "ana";
        writePackage(study, reader, file);
        PackageReading package(file);
        const auto getError = [&](const TaskAnswer& answer) {
            return test::errorOf([&] { package.answer(0, answer, 1); });
        };
        PANTOMO_VERIFY_CONTAINS(getError({decodeAnswers("10"), {}, {4, 1}}), "needs a grade from 1 to 4");
        PANTOMO_VERIFY_CONTAINS(getError({decodeAnswers("10"), {5, 0}, {4, 1}}), "needs a grade from 1 to 4");
        PANTOMO_VERIFY_CONTAINS(getError({decodeAnswers("10"), {3, -1}, {}}), "confidence from 1 to 5");
        package.answer(0, TaskAnswer{decodeAnswers("10"), {3, -1}, {4, -1}}, 1);
        package.answer(1, decodeAnswers("??"), 1);
        QCOMPARE(mergePackage(fixture.project, file).added, 2);
        package.answer(0, TaskAnswer{decodeAnswers("10"), {2, -1}, {4, -1}}, 1);
        QCOMPARE(mergePackage(fixture.project, file).revised, 1);

        const std::vector<StudyTask> tasks = study.store().tasks(reader);
        const auto getIndex = [&](std::size_t position) {
            return tasks[position].studyCase - study.store().cases()[0].id;
        };
        const Ratings ratings = study.ratings();
        QCOMPARE(ratings.getGrades(2, 0)[getIndex(0)], 2);
        QCOMPARE(ratings.getConfidences(2, 0)[getIndex(0)], 4.0);
        QCOMPARE(ratings.getConfidences(2, 1)[getIndex(0)], 1.0);
        QVERIFY(std::isnan(ratings.getConfidences(2, 0)[getIndex(1)]));
        QVERIFY(ratings.getGrades(2, 1).empty());
    }

    void wholeRadiographIsOneScreenWithoutMargin() {
        test::StudyFixture fixture(4);
        StudyDesign design = fixture.design();
        design.protocol.caseUnit = CaseUnit::Radiograph;
        design.protocol.sampling.randomCases = 2;
        design.protocol.practice = design.protocol.repeats = 1;
        Study study = fixture.create(design);
        QCOMPARE(study.ratings().cases().size(), 64U);
        QCOMPARE(study.history().record.radiographCount, 2);
        const Path file = fixture.scratch / "ana";
        writePackage(study, study.readerNamed("Ana").id, file);
        PackageReading package(file);
        QCOMPARE(package.tasks().back().screen, 3U);
        QVERIFY(package.getScreenRange(40) == std::pair(32UZ, 64UZ));
        cv::Mat pixels = pixelsOf(package.crop(40));
        QCOMPARE(pixels.size(), cv::Size(480, 240));
        for (std::size_t position = 32; position < 64; ++position)
            pixels(toRect(package.getTarget(position))) = 0;
        QCOMPARE(cv::countNonZero(pixels == 255), 0);

        std::vector<TaskAnswer> answers(32, {Answers(13, Answer::Absent), {}, {}});
        answers.back().answers.pop_back();
        QVERIFY(!test::errorOf([&] { package.answerScreen(32, answers, 32000); }).isEmpty());
        QVERIFY(package.file().responses().empty());
        answers.back().answers.push_back(Answer::Present);
        package.answerScreen(32, answers, 32000);
        QCOMPARE(mergePackage(fixture.project, file).added, 32);
        QCOMPARE(ProjectReading(study, study.readerNamed("Ana").id).tasks()[63].milliseconds, 1000);
    }

    void wholeImageHidesAPrintOutsHeader() {
        cv::Mat page(900, 1200, CV_8U, cv::Scalar(255));
        cv::randu(page(cv::Rect(50, 300, 1100, 550)), 20, 200);
        page(cv::Rect(400, 150, 300, 20)) = 7;
        const cv::Mat shown = pixelsOf({encodeWholeImage(page, {}), {}});
        QCOMPARE(cv::countNonZero((shown == 7) | (shown == 255)), 0);
        QCOMPARE(shown.at<std::uint8_t>(570, 600), page.at<std::uint8_t>(570, 600));
    }
};

PANTOMO_TEST(ArmsTest)
#include "arms_test.moc"
