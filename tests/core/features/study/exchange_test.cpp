#include "core/features/agreement/results.h"
#include "core/features/study/package.h"
#include "core/features/study/ratings_import.h"
#include "core/features/study/ratings_table.h"
#include "core/features/study/study_crop.h"
#include "tests/support/study_fixture.h"

using namespace pantomo;

class ExchangeTest : public QObject {
    Q_OBJECT

    static Answers all(Answer answer) { return Answers(13, answer); }

private slots:
    void aPackageHoldsCropsAndNothingElse() {
        test::StudyFixture fixture;
        StudyDesign design = fixture.design(SamplingMethod::ModelErrors);
        design.protocol.repeats = design.protocol.practice = 2;
        design.passphrase = "secret";
        Study study = fixture.create(design);
        study.addReader({"CANARY colleague", Group::Expert});
        test::StudyFixture::simulate(study, "CANARY colleague");
        const Path file = fixture.scratch / "di.pantomo-reader";
        writePackage(study, study.readerNamed("Di").id, file);

        const PackageReading package(file);
        std::string bytes = readFile(file, 100 * mebibyte);
        for (const char* secret : {"CANARY", "_positive", "_negative", "0.4375", "threshold", "probabilit", "pbkdf2",
                                   "stratum", "model_errors", "repeat", "Labels", ".png", "tEXt", "eXIf"})
            QVERIFY2(!bytes.contains(secret), secret);
        QVERIFY(package.file().responses().empty());
        QVERIFY(std::ranges::all_of(package.tasks(), [](const ReadingTask& task) { return task.aid.empty(); }));
        for (std::size_t position = 0; position < package.tasks().size(); ++position) {
            QCOMPARE(package.tasks()[position].tooth, 0);
            QCOMPARE(package.file().tasks()[position].token.size(), 32U);
            QCOMPARE(cv::countNonZero(pixelsOf(package.crop(position)) == 255), 0); // the margin
        }
        // Nothing can hide in a column that the search does not know.
        QStringList columns;
        const Database database(file, Database::Open::Existing);
        for (auto row = database.query("SELECT c.name FROM sqlite_schema t, pragma_table_info(t.name) c"); row.next();)
            columns << toQt(row.text(0));
        QCOMPARE(columns.join(' '),
                 "json position token practice tooth x y width height png id token position answers milliseconds "
                 "grades confidences id png position aid_answers aid_scores screen image image_x image_y image_width "
                 "image_height");
        PackageReading(file).answer(0, all(Answer::Absent), 1);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { writePackage(study, study.readerNamed("Di").id, file); }),
                                "di.pantomo-reader");
        QCOMPARE(PackageReading(file).progress().answered, 1U);
    }

    void mergingIsIdempotentAndReportsConflicts() {
        test::StudyFixture fixture;
        Study study = fixture.create(fixture.design());
        const Id ana = study.readerNamed("Ana").id;
        const Path file = fixture.scratch / "João 歯.pantomo-reader";
        const Path older = fixture.scratch / "older";
        const auto merge = [&](const Path& which, OnConflict rule = OnConflict::KeepProject) {
            const MergeResult result = mergePackage(fixture.project, which, rule);
            return std::vector<int>{result.added, result.revised, result.known,
                                    static_cast<int>(result.conflicts.size())};
        };
        const auto stored = [&](std::size_t position) { return ProjectReading(study, ana).tasks()[position].answers; };
        writePackage(study, ana, file);
        PackageReading package(file);
        package.answer(0, all(Answer::Absent), 1500);
        package.answer(1, all(Answer::Absent), 1500);
        QCOMPARE(merge(file), (std::vector{2, 0, 0, 0}));
        const std::size_t logged = study.history().log.size();
        QCOMPARE(merge(file), (std::vector{0, 0, 2, 0}));
        QCOMPARE(study.history().log.size(), logged);

        package.answer(0, all(Answer::CannotAssess), 500);
        std::filesystem::copy(file, older);
        package.answer(0, all(Answer::Present), 500);
        QCOMPARE(merge(file), (std::vector{0, 1, 1, 0}));
        QCOMPARE(merge(older), (std::vector{0, 0, 2, 0}));
        QCOMPARE(stored(0), all(Answer::Present));
        QCOMPARE(ProjectReading(study, ana).tasks()[0].milliseconds, 2500);

        ProjectReading(study, ana).answer(2, all(Answer::Present), 1);
        package.answer(2, all(Answer::Absent), 1);
        QCOMPARE(merge(file), (std::vector{0, 0, 2, 1}));
        QCOMPARE(stored(2), all(Answer::Present));
        QCOMPARE(merge(file, OnConflict::TakeNew), (std::vector{0, 0, 2, 1}));
        QCOMPARE(stored(2), all(Answer::Absent));
        QCOMPARE(merge(file), (std::vector{0, 0, 3, 0}));
    }

    void refusesForeignAndDamagedPackages() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(fixture.design());
        const Path file = fixture.scratch / "ana.pantomo-reader";
        writePackage(study, study.readerNamed("Ana").id, file);
        test::StudyFixture other(2);
        other.create(other.design());
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { mergePackage(other.project, file); }), "no reader of this project");
        const std::string whole = readFile(file, 100 * mebibyte);
        for (const std::size_t size : {whole.size() - 10, whole.size() / 2, std::size_t{40}, std::size_t{0}}) {
            writeFile(file, whole.substr(0, size));
            PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { mergePackage(fixture.project, file); }), "ana.pantomo-reader");
        }
    }

    void importsRatingsIntoAStudy() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(fixture.design());
        const auto add = [&](const std::string& rows) {
            writeFile(fixture.scratch / "r.csv", "case,reader,group,Metallic core\n" + rows);
            return importIntoStudy(study, readRatings(fixture.scratch / "r.csv"));
        };
        QCOMPARE(add("c001,Ana,expert,1\nc002,Eve,student,0\n").added, 2);
        QCOMPARE(add("c001,Ana,expert,1\nc002,Eve,student,0\n").known, 2);
        QCOMPARE(add("c001,Ana,expert,0\n").conflicts.size(), 1U);
        QCOMPARE(study.ratings().answers(2, 5)[0], Answer::Present);
        QCOMPARE(study.ratings().answers(2, 4)[0], Answer::None);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { add("c003,Fay,expert,1\nc003,Di,expert,0\n"); }), "'Di' is in");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { add("c999,Ana,expert,1\n"); }), "no case 'c999'");
        QCOMPARE(study.people().size(), 5U);
    }

    void anImportedStudyExportsNoSourceName() {
        test::StudyFixture fixture(0);
        writeFile(fixture.scratch / "r.csv",
                  "case,patient,Expert 1,Expert 2\nCANARY2.jpg,CANARY,1,1\nCANARY1.jpg,,0,1\n");
        const Ratings table = readRatings(fixture.scratch / "r.csv", {{}, "caries"});
        QCOMPARE(importAsStudy(fixture.project, table, "Elsewhere").added, 4);
        const Study study = Study::named(fixture.project, "Elsewhere");
        QVERIFY(std::ranges::equal(study.ratings().answers(0, 0), table.answers(0, 0)));
        QVERIFY(
            !toQt(ratingsCsv(study.ratings()) + protocolJson(study.protocol(), study.history())).contains("CANARY"));
    }

    void aPackageThatIsOutIsNotAbandonedUnasked() {
        test::StudyFixture fixture;
        Study study = fixture.create(fixture.design());
        const Id di = study.readerNamed("Di").id;
        writePackage(study, di, fixture.scratch / "di.pantomo-reader");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { study.removeReader(di); }), "a package is out with Di");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { study.remove(); }), "a package is out with Di");
        study.removeReader(study.readerNamed("Cy").id);
        study.removeReader(di, Study::Packages::Abandon);
        QCOMPARE(study.people().size(), 2U);
    }

    void aTableNamesReadersAndCasesInAnyCase() {
        test::StudyFixture fixture;
        Study study = fixture.create(fixture.design());
        const Id joao = study.addReader({"João", Group::Expert});
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { study.addReader({"JOÃO", Group::Expert}); }), "already has");
        writeFile(fixture.scratch / "t.csv", "case,reader,group,metallic_core\nC001,JOÃO,expert,1\n");
        QCOMPARE(importIntoStudy(study, readRatings(fixture.scratch / "t.csv")).added, 1);
        QCOMPARE(study.people().size(), 5U);
        QCOMPARE(study.store().responses(joao).size(), 1U);
        QCOMPARE(ProjectReading(study, joao).progress().answered, 0U); // twelve conditions are still to be asked
    }

    void probabilitiesJoinTheAnswersThatCameWithout() {
        test::StudyFixture fixture(0);
        const auto table = [&](const std::string& probability) {
            writeFile(fixture.scratch / "t.csv",
                      "case,reader,group,condition,answer,probability\na,A,expert,caries,1,\na,M,model,caries,1," +
                          probability);
            return readRatings(fixture.scratch / "t.csv");
        };
        importAsStudy(fixture.project, table(""), "Table");
        Study study = Study::named(fixture.project, "Table");
        const auto stored = [&] { return study.ratings().probabilities(1, 0)[0]; };
        QCOMPARE(importIntoStudy(study, table("0.75")).revised, 1);
        QCOMPARE(importIntoStudy(study, table("")).known, 2);
        QCOMPARE(importIntoStudy(study, table("0.875")).conflicts.size(), 1U);
        QCOMPARE(stored(), 0.75);
        importIntoStudy(study, table("0.875"), OnConflict::TakeNew);
        QCOMPARE(stored(), 0.875);
    }

    void aPackageCompletesAPartialAnswer() {
        test::StudyFixture fixture;
        Study study = fixture.create(fixture.design());
        const Id ana = study.readerNamed("Ana").id;
        study.record({Response{ana, study.store().tasks(ana).at(0).studyCase, false, decodeAnswers("1------------")}});
        writePackage(study, ana, fixture.scratch / "ana");
        PackageReading(fixture.scratch / "ana").answer(0, all(Answer::Present), 1);
        QCOMPARE(mergePackage(fixture.project, fixture.scratch / "ana").revised, 1);
    }
};

PANTOMO_TEST(ExchangeTest)
#include "exchange_test.moc"
