#include "core/features/agreement/results.h"
#include "core/features/agreement/results_json.h"
#include "core/features/study/ratings_table.h"
#include "core/stats/simulation.h"
#include "tests/support/test.h"

using namespace pantomo;

class RatingsTableTest : public QObject {
    Q_OBJECT

    Ratings read(std::string_view text, const RatingsDefaults& defaults = {}) {
        writeFile(file_, text);
        return readRatings(file_, defaults);
    }
    static std::string figuresOf(Ratings ratings) {
        Results results = Results::of(std::move(ratings), {});
        results.protocol.plan.resamples = 50;
        results.compute(Results::Intervals::With);
        results.runChecks();
        return resultsJson(results);
    }

    test::Scratch scratch_;
    const Path file_ = scratch_ / "ratings.csv";
    const std::string header_ = "case,reader,group,condition,answer\n";

private slots:
    void readsEveryLayoutAlike_data() {
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char* name, const char* text) { QTest::newRow(name) << QByteArray(text); };
        row("spelled otherwise",
            "Ratings\n\nCase ID;Rater;Role;Finding;Rating\na;Expert 1;Experts;Caries;YES\n"
            "A;Student 1;STUDENT;caries;0,0\nb;expert 1;expert;CARIES;falsch\nb;Student 1;;Caries;N/A\n"
            "a;Expert 1;expert;caries;1\n");
        row("a column for each condition", "case,reader,Caries,Notes\na,Expert 1,1,hard\na,Student 1,0\n"
                                           "b,Expert 1,0\nb,Student 1,\n");
        row("no-break spaces and full-width digits",
            "case,reader,caries\na,Expert 1,１\na,Student 1,０\nb,Expert\u00A01,0\nb,Student  1,\n");
        row("a column for each reader", "case,condition,Expert 1,Student 1\na,caries,1,0\nb,caries,0,?\n");
    }
    void readsEveryLayoutAlike() {
        QFETCH(QByteArray, text);
        QCOMPARE(ratingsCsv(read(text.toStdString())),
                 ratingsCsv(read(header_ + "a,Expert 1,expert,caries,1\na,Student 1,student,caries,0\n"
                                           "b,Expert 1,expert,caries,0\nb,Student 1,student,caries,\n")));
    }

    void aNameIsOneReaderHoweverItsAccentsAreSaved() {
        const Ratings ratings =
            read(header_ + "a,João,expert,caries,1\nb,Joa\u0303o,expert,caries,0\nc,JOÃO,expert,caries,0\n");
        QCOMPARE(ratings.raters().size(), 1U);
    }

    void takesWhatATableLeavesUnsaid() {
        const Ratings ratings = read("case,Ana,Bo (student)\na,1,0\n", {Group::Expert, "Root fragment"});
        QCOMPARE(ratings.conditions(), std::vector<std::string>{"root_fragment"});
        QCOMPARE(ratings.raters()[0].group, Group::Expert);
        QCOMPARE(ratings.raters()[1].group, Group::Student);
    }

    void refusesWhatIsWrongOrUnclear() {
        const auto errorFor = [&](const std::string& text) { return test::errorOf([&] { read(text); }); };
        const std::string first = header_ + "a,E1,expert,caries,1\n";
        PANTOMO_VERIFY_CONTAINS(errorFor(first + "b,E1,expert,caries,1\na,E1,expert,caries,0\n"), "line 2 and line 4");
        PANTOMO_VERIFY_CONTAINS(errorFor(first + "a,E1,expert,caries,\n"), "line 2 and line 3");
        PANTOMO_VERIFY_CONTAINS(errorFor(first + "b,E1,expert,caries,0.7\n"), "line 3: '0.7'");
        PANTOMO_VERIFY_CONTAINS(errorFor(first + "b,E1,student,caries,1\n"), "another group");
        PANTOMO_VERIFY_CONTAINS(errorFor(first + "b,E2,boss,caries,1\n"), "'boss'");
        PANTOMO_VERIFY_CONTAINS(errorFor(first + "b,E1,exp"), "line 3: the column 'condition' is empty");
        PANTOMO_VERIFY_CONTAINS(errorFor(header_), "no answers");
        PANTOMO_VERIFY_CONTAINS(errorFor("case,reader,caries\na,Ana,1\n"), "group of reader 'Ana'");
        PANTOMO_VERIFY_CONTAINS(errorFor("case,reader,caries\na,Expert 1,1\nb,Expert 1,\n"), "no 0");
    }

    void readsBackWhatItWrote() {
        Ratings ratings = simulateRatings({.cases = 20, .conditions = 3, .modelConditions = 2, .prevalence = 0.3}, 4);
        ratings.setAnswer(0, 0, 0, Answer::None);
        ratings.setAnswer(1, 0, 0, Answer::CannotAssess);
        ratings.setRepeat(2, 1, 3, Answer::Present);
        ratings.setGrade(0, 1, 2, 3);
        ratings.setGrade(1, 1, 2, 1);
        ratings.setConfidence(5, 0, 4, -0.5);
        ratings.setSeconds(5, 4, 2.5);
        ratings.setExcluded(6, true);
        QCOMPARE(figuresOf(read(ratingsCsv(ratings))), figuresOf(ratings));
    }

    void rowOrderChangesNoInterval() {
        const Ratings ratings = simulateRatings({.cases = 30, .conditions = 1, .prevalence = 0.3}, 2);
        QStringList lines = toQt(ratingsCsv(ratings)).split('\n');
        std::reverse(lines.begin() + 1, lines.end());
        const auto lowOf = [](const Ratings& some) {
            return computeFigures(some, {}).against(Standard::Majority).groups[0].mean.interval->low;
        };
        QCOMPARE(lowOf(read(lines.join('\n').toStdString())), lowOf(ratings));
    }

    void commandLineSaysWhatIsUndefined() {
        writeFile(file_, header_ + "a,E1,expert,caries,0\na,E2,expert,caries,0\n");
        const test::Outcome outcome = test::runCli({"agreement", pathToQt(file_)});
        QCOMPARE(outcome.status, 0);
        PANTOMO_VERIFY_CONTAINS(outcome.output, "Undefined: only one category was used");
        QCOMPARE(test::runCli({"agreement", pathToQt(file_), "--ties", "coin"}).status, 2);
        QCOMPARE(test::runCli({"agreement", pathToQt(scratch_ / "absent.csv")}).status, 1);
    }
};

PANTOMO_TEST(RatingsTableTest)
#include "ratings_table_test.moc"
