#include "core/base/import_summary.h"
#include "core/features/study/ratings_table.h"
#include "core/formats/tables/workbook.h"
#include "core/stats/reference.h"
#include "tests/support/fuzzer.h"
#include "tests/support/test.h"

using namespace pantomo;

class RatingsColumnsTest : public QObject {
    Q_OBJECT

    Ratings read(std::string_view text, const RatingsDefaults& defaults = {Group::Expert, "caries"}) {
        writeFile(file_, text);
        summary_ = {};
        return readRatings(file_, defaults, &summary_);
    }
    QString getError(std::string_view text) {
        return test::errorOf([&] { read(text); });
    }

    test::Scratch scratch_;
    const Path file_ = scratch_ / "ratings.csv";
    ImportSummary summary_;

private slots:
    void toothIsPartOfTheCaseKey() {
        const Ratings ratings =
            read("case,tooth,reader,answer\nr1,16,A,1\nr1,36,A,0\nr1,16.0,B,1\nr2,26,A,1\nr2,,B,1\n");
        QCOMPARE(ratings.cases().size(), 3U);
        QCOMPARE(ratings.cases()[1].name, "r1-36");
        QCOMPARE(ratings.cases()[1].patient, "r1");
        QCOMPARE(ratings.answers(1, 0)[2], Answer::Present);
        QCOMPARE(read("case,tooth,reader,answer\nr1,16,A,1\nr2,36,A,0\n").cases()[0].name, "r1");
        QCOMPARE(read("case,tooth,surface,reader,answer\nr1,16,M,A,1\nr1,16,D,A,0\n").cases().size(), 2U);
        PANTOMO_VERIFY_CONTAINS(getError("case,tooth,reader,answer\nr1,16,A,1\nr1,36,A,0\nr1,,B,1\n"), "line 4");
    }

    void otherColumnsAreSkippedAndNamed_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("skipped");
        const auto addRow = [](const char* skipped, const char* text) {
            QTest::newRow(skipped) << QByteArray(text) << skipped;
        };
        addRow("sex", "case,reader,sex,caries\na,A,1,0\na,B,1,1\n");
        addRow("bruxism", "case,reader,bruxism,caries\na,A,1,0\na,B,1,1\n");
        addRow("reading_complete", "case,reader,caries,reading_complete\na,A,0,2\na,B,1,2\n");
        addRow("Timestamp", "Timestamp,case,A,B\n2026-01-02 10:00,a,0,1\n");
        addRow("Consensus", "case,A,B,Consensus\na,0,1,1\n");
        addRow("Expert majority", "case,A,B,Expert majority\na,0,1,1\n");
        addRow("extracted", "case,Rater 1,Rater 2,extracted\na,0,1,1\n");
        addRow("Consenso", "case,reader,answer\na,A,0\na,B,1\na,Consenso,1\n");
        addRow("device", "case,reader,answer,device\na,A,0,1\na,B,1,1\n");
    }
    void otherColumnsAreSkippedAndNamed() {
        QFETCH(QByteArray, text);
        QFETCH(QString, skipped);
        const Ratings ratings = read(text.toStdString());
        QCOMPARE(ratings.conditions(), std::vector<std::string>{"caries"});
        QCOMPARE(ratings.raters().size(), 2U);
        QVERIFY(summary_.has(ImportSummary::Outcome::Skipped));
        PANTOMO_VERIFY_CONTAINS(toQt(summary_.formatText()), skipped);
    }

    void confirmedColumnsAreRead() {
        QCOMPARE(read("case,reader,bruxism,caries\na,A,1,0\n", {Group::Expert, {}, {"Bruxism"}}).conditions().size(),
                 2U);
        QCOMPARE(read("case,A,B,Consensus\na,0,1,1\n", {Group::Expert, "caries", {"consensus"}}).raters().size(), 3U);
        QCOMPARE(read("case,A,B,C\na,0,1,1\n", {Group::Expert, "caries", {}, {"B"}}).raters().size(), 2U);
    }

    void refusesMisspeltAndAmbiguousColumns() {
        PANTOMO_VERIFY_CONTAINS(getError("case,reader,answer,patinet\na,A,1,p\n"),
                                "'patinet' looks like a misspelling of 'patient'");
        PANTOMO_VERIFY_CONTAINS(getError("case,reader,carries,metallic_core\na,A,1,0\n"), "'carries'");
        PANTOMO_VERIFY_CONTAINS(getError("case,reader,bruxism,torus\na,A,1,0\n"), "bruxism, torus");
        PANTOMO_VERIFY_CONTAINS(getError("case,reader,grade\na,A,1.5\n"), "line 2: the grade '1.5'");
        PANTOMO_VERIFY_CONTAINS(getError("case,reader,grade\na,A,1\na,A,2\n"), "line 2 and line 3");
        PANTOMO_VERIFY_CONTAINS(getError("case,reader,truth,confidence\na,A,1,5\na,B,0,2\n"), "line 2 and line 3");
    }

    void gradeGivesTheAnswerAndARowWithoutAnArmIsInEveryArm() {
        const Ratings ratings = read("case,reader,arm,grade\na,A,aided,C2\na,A,unaided,0\nb,A,,1\nb,B,,\n");
        QCOMPARE(ratings.getArms(), (std::vector<std::string>{"unaided", "aided"}));
        QCOMPARE(ratings.raters().size(), 3U);
        QCOMPARE(ratings.getGrades(0, 0)[0], 2);
        QVERIFY(std::ranges::equal(ratings.answers(0, 0), std::array{Answer::Present, Answer::Present}));
        QVERIFY(std::ranges::equal(ratings.answers(1, 0), std::array{Answer::Absent, Answer::Present}));
        QCOMPARE(ratings.answers(2, 0)[1], Answer::CannotAssess);
        QCOMPARE(countVotes(ratings, Group::Expert, 0).present[0], 0); // the aided answer does not vote
    }

    void readsAWorkbookWithTextThatLooksLikeAFormula() {
        Workbook workbook;
        Worksheet& sheet =
            workbook.addSheet("Ratings: [a very long name that Excel would refuse]", {"case", "reader", "confidence"});
        sheet.addRow({"a", "=1+1", 0.125});
        sheet.addRow({"a", "João <歯>", 2.0});
        QCOMPARE(workbook.addSheet(sheet.name, {}).name.size(), 31U);
        workbook.write(scratch_ / "ratings.xlsx");
        const Ratings ratings = readRatings(scratch_ / "ratings.xlsx", {Group::Expert, "caries"});
        QCOMPARE(ratings.raters()[0].name, "=1+1");
        QCOMPARE(ratings.raters()[1].name, "João <歯>");
        QCOMPARE(ratings.getConfidences(0, 0)[0], 0.125);
    }

    void survivesMutatedTables() {
        test::fuzz(file_,
                   {"case,tooth,reader,group,condition,answer,arm,grade,confidence,seconds,truth,adjudicated_by\n"
                    "r1,16,A,expert,caries,1,aided,2,4,3.5,1\nr1,36,A,expert,caries,0,,0,1,2,0\n"
                    "r1,16,X,adjudicator,caries,1,,,,,1,A\n",
                    "case,Reader A,Reader B,Consensus,sex\na,1,0,1,1\nb,0,,0,0\n"},
                   [&] { ratingsCsv(readRatings(file_, {Group::Expert, "caries"})); });
    }
};

PANTOMO_TEST(RatingsColumnsTest)
#include "ratings_columns_test.moc"
