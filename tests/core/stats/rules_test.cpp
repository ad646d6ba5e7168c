#include "core/base/random.h"
#include "core/stats/reference.h"
#include "tests/core/stats/coverage.h"
#include "tests/core/stats/tiny_ratings.h"
#include "tests/support/test.h"

using namespace pantomo;
using test::pointFigures;

class RulesTest : public QObject {
    Q_OBJECT

    static const ConditionScore& lastReader(const Figures& figures, Standard standard = Standard::Majority) {
        return figures.against(standard).readers.back().byCondition[0];
    }

private slots:
    void tiesFollowTheProtocol() {
        const std::vector<test::Row> rows = {{"E1", "1011"}, {"E2", "1011"}, {"E3", "1000"},
                                             {"E4", "1000"}, {"S1", "1011"}, {"A", "0-0-"}};
        const auto tableFor = [&](TieRule rule) {
            const ConditionScore score = lastReader(pointFigures(rows, {rule}));
            return std::vector<double>{score.table.truePositives, score.table.falsePositives, 1.0 * score.ties};
        };
        QCOMPARE(tableFor(TieRule::LeaveOut), (std::vector<double>{1, 0, 2}));
        QCOMPARE(tableFor(TieRule::Present), (std::vector<double>{3, 0, 2}));
        QCOMPARE(tableFor(TieRule::Absent), (std::vector<double>{1, 2, 2}));
        QCOMPARE(tableFor(TieRule::Adjudicate), (std::vector<double>{1, 1, 2})); // and never against a majority
    }

    void onlyExpertsVoteAndOnlyWithAQuorum() {
        const std::vector<test::Row> rows = {{"E1", "1010"}, {"E2", "10?-"}, {"S1", "0101"}, {"M1", "0101"}};
        QCOMPARE(lastReader(pointFigures(rows)).table.total(), 2);
        QCOMPARE(lastReader(pointFigures(rows)).mcc.value, -1);
        QCOMPARE(lastReader(pointFigures(rows, {.quorum = 1})).table.total(), 4);
        QCOMPARE(pointFigures(rows).against(Standard::Majority).readers[0].byCondition[0].mcc.gap, Gap::NoReference);
    }

    void undefinedIsNeverZero() {
        const Figures figures = pointFigures({{"E1", "000 110"}, {"E2", "000 110"}, {"S1", "010 000"}});
        const ReaderScores& student = figures.against(Standard::Majority).readers.back();
        QVERIFY(!student.byCondition[0].mcc.value);
        QCOMPARE(student.byCondition[0].mcc.gap, Gap::OneClass);
        QCOMPARE(student.byCondition[1].mcc.value, 0.0);
        QCOMPARE(student.conditionsScored, 1);
        QCOMPARE(figures.conditions[0].reliability.fleissKappa.gap, Gap::OneCategory);
        QCOMPARE(figures.conditions[0].reliability.observedAgreement, 1.0);
        QVERIFY(!computeFigures({}, {}).complete);
    }

    void comparesOnSharedConditionsOnly() {
        const Figures figures =
            pointFigures({{"E1", "1100 1100"}, {"E2", "1100 1100"}, {"S1", "1100 0011"}, {"M1", "1110 ----"}});
        const Difference found = *figures.against(Standard::Majority).difference(Group::Student, Group::Model);
        QCOMPARE(found.conditions, std::vector<std::size_t>{0});
        PANTOMO_NEAR(found.firstMean, 1, 1e-12);
        PANTOMO_NEAR(found.difference.value, 1 - 1 / std::sqrt(3.0), 1e-12);
    }

    void likeForLikeAveragesThePanels() {
        std::vector<test::Row> rows = {
            {"E1", "11010010"}, {"E2", "11000011"}, {"E3", "10011010"}, {"E4", "01011000"}, {"S1", "11100010"}};
        double sum = 0;
        for (int left = 0; left < 4; ++left) {
            std::vector<test::Row> panel = rows;
            panel.erase(panel.begin() + left);
            sum += *lastReader(pointFigures(panel)).mcc.value;
        }
        PANTOMO_NEAR(lastReader(pointFigures(rows), Standard::LikeForLike).mcc.value, sum / 4, 1e-12);
    }

    void scoresAgainstLabels() {
        const Figures figures = pointFigures({{"E1", "1100"}, {"R", "1-01"}});
        PANTOMO_NEAR(lastReader(figures, Standard::Labels).mcc.value, 0.5, 1e-12);
        QCOMPARE(figures.conditions[0].frequency, 2);
    }

    // One resample is written out as a table of its own, with each case as often as it was drawn.
    void aResampleIsTheFigureOfItsDrawnCases() {
        const std::vector<test::Row> rows = {
            {"E1", "110100101100?1"}, {"E2", "1100001011101-"}, {"E3", "10010011110001"}, {"M1", "1101-100100011"}};
        const Ratings ratings = test::tinyRatings(rows, 2);
        const AnalysisPlan plan{.resamples = 1, .seed = 5};
        const Resampling resampling(ratings, plan);
        std::vector<test::Row> drawn = {{"E1", ""}, {"E2", ""}, {"E3", ""}, {"M1", ""}};
        for (std::size_t item = 0; item < ratings.cases().size(); ++item) {
            const int times = resampling.count(std::array{item})[1];
            QCOMPARE(times, resampling.count(std::array{item ^ 1})[1]); // a patient's cases go together
            for (std::size_t rater = 0; rater < rows.size(); ++rater)
                drawn[rater].second.append(times, rows[rater].second[item]);
        }
        QVERIFY(drawn != rows);
        PANTOMO_NEAR(lastReader(computeFigures(ratings, plan)).mcc.interval->low,
                     *lastReader(pointFigures(drawn)).mcc.value, 1e-12);
    }

    void countsUndefinedResamples() {
        const Ratings ratings = test::tinyRatings({{"E1", "1000000000"}, {"E2", "1000000000"}, {"S1", "1100000000"}});
        // The one positive case is missing from 0.9^10 of the resamples.
        PANTOMO_NEAR(lastReader(computeFigures(ratings, {})).mcc.undefinedResamples / 2000.0, 0.349, 0.04);
    }

    void adjudicationNeverEntersTheAdjudicatorsOwnReference() {
        Ratings ratings = test::tinyRatings({{"E1", "1"}, {"E2", "1"}, {"E3", "0"}, {"A", "1"}});
        ratings.setAdjudicatingExpert(0, 0, 0);
        const Figures figures = computeFigures(ratings, {.ties = TieRule::Adjudicate, .resamples = 0});
        const std::vector<ReaderScores>& experts = figures.against(Standard::Majority).readers;
        QCOMPARE(experts[0].table.total(), 0);
        QCOMPARE(experts[0].ties, 1);
        QCOMPARE(experts[1].table.truePositives, 1);

        // The same holds for a case on which the adjudicating expert gave no answer.
        Ratings unread = test::tinyRatings({{"E1", "-1"}, {"E2", "11"}, {"E3", "01"}, {"A", "1-"}});
        unread.setAdjudicatingExpert(0, 0, 0);
        const Panel panel(unread, {.ties = TieRule::Adjudicate}, 0);
        QCOMPARE(panel.majority().answers[0], Answer::Present);
        QCOMPARE(panel.majorityWithout(0).answers[0], Answer::None);
    }

    // Each leave-one-out table is recounted from a panel that really lacks that expert.
    void sparseScoresMatchARecount() {
        std::vector<test::Row> rows;
        rows.reserve(80);
        for (int rater = 0; rater < 80; ++rater)
            rows.emplace_back((rater < 70 ? "E" : "S") + std::to_string(rater), std::string(400, '-'));
        Random random(3);
        for (std::size_t item = 0; item < 400; ++item)
            for (int vote = 0; vote < 4; ++vote)
                rows[random.below(rows.size())].second[item] = random.chance(0.4) ? '1' : '0';
        const Ratings ratings = test::tinyRatings(rows);
        QVERIFY(ratings.isSparse(0) || ratings.isSparse(1));
        const Figures figures = computeFigures(ratings, {.resamples = 1});
        const Scoreboard& board = figures.against(Standard::LikeForLike);
        const auto getCells = [](const Confusion& t) {
            return std::vector{t.truePositives, t.falsePositives, t.falseNegatives, t.trueNegatives};
        };
        Confusion studentTable;
        int studentTieCount = 0;
        for (std::size_t expert = 0; expert < 70; ++expert) {
            Ratings others = ratings;
            others.setExcluded(expert, true);
            const Reference reference = Panel(others, {}, 0).majority();
            QCOMPARE(getCells(board.getReader(expert).table),
                     getCells(tabulate(ratings.answers(expert, 0), reference.answers)));
            QCOMPARE(board.getReader(expert).ties, reference.tiesOf(ratings.answers(expert, 0)));
            studentTable += tabulate(ratings.answers(75, 0), reference.answers);
            studentTieCount += reference.tiesOf(ratings.answers(75, 0));
        }
        QCOMPARE(getCells(board.getReader(75).table), getCells(studentTable));
        QCOMPARE(board.getReader(75).ties, studentTieCount);
    }

    void ratesHaveIntervalsNearTheBinomialOnes() {
        const std::string truth = std::string(200, '1') + std::string(200, '0');
        const std::string reader = std::string(160, '1') + std::string(220, '0') + std::string(20, '1');
        const DiagnosticRates rates =
            lastReader(computeFigures(test::tinyRatings({{"S1", reader}, {"R", truth}}), {}), Standard::Labels).rates;
        for (const auto& [estimate, rate, count] : {std::tuple(rates.sensitivity, 0.8, 200),
                                                    {rates.specificity, 0.9, 200},
                                                    {rates.ppv, 160.0 / 180, 180},
                                                    {rates.npv, 180.0 / 220, 220}}) {
            PANTOMO_NEAR(estimate.value, rate, 1e-12);
            PANTOMO_NEAR(estimate.interval->high - estimate.interval->low,
                         2 * 1.96 * std::sqrt(rate * (1 - rate) / count), 0.01);
        }
    }

    void fixedReaderKappaResamplesOnlyPatients() {
        const Ratings ratings = simulateRatings({.cases = 200, .conditions = 1, .prevalence = 0.3}, 1);
        const Reliability random = computeFigures(ratings, {}).conditions[0].reliability;
        const Reliability fixed = computeFigures(ratings, {.readers = ReaderEffect::Fixed}).conditions[0].reliability;
        QCOMPARE(random.fixedReaderKappa.interval->low, fixed.fleissKappa.interval->low);
        QVERIFY(random.fleissKappa.interval->low < random.fixedReaderKappa.interval->low);
    }

    void groupIntervalsResampleReaders() {
        const std::string truth = std::string(200, '1') + std::string(200, '0');
        const std::string chance = std::string(100, '1') + std::string(200, '0') + std::string(100, '1');
        const Figures figures =
            computeFigures(test::tinyRatings({{"E1", truth}, {"E2", truth}, {"S1", truth}, {"S2", chance}}), {});
        const Interval interval = *figures.against(Standard::Majority).group(Group::Student)->mean.interval;
        QVERIFY(interval.low < 0 && interval.high == 1);
    }

    // The benchmark runs the same simulation at length, for the figures in docs/statistics.md.
    void intervalsCoverTheTruth() {
        const std::map<std::string, double> coverage = test::measureCoverage(40, 300);
        QCOMPARE(coverage.size(), 8U);
        for (const auto& [name, share] : coverage)
            QVERIFY2(share > 0.84, (name + ": " + std::to_string(share)).c_str());
    }

    void moreCasesGiveNarrowerIntervals() {
        SimulatedDesign design{.cases = 60, .conditions = 3, .experts = 3, .students = 2};
        const AnalysisPlan plan{.primary = PrimaryComparison()};
        const ExpectedPrecision small = expectPrecision(design, plan);
        design.cases *= 4;
        const ExpectedPrecision large = expectPrecision(design, plan);
        PANTOMO_NEAR(*small.readerMean / *large.readerMean, 2, 0.5);
        QVERIFY(*large.primaryDifference < *small.primaryDifference);
    }
};

PANTOMO_TEST(RulesTest)
#include "rules_test.moc"
