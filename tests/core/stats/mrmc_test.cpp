#include "core/stats/distributions.h"
#include "core/stats/ordinal.h"
#include "core/stats/power.h"
#include "core/stats/primary.h"
#include "core/stats/reader_roc.h"
#include "tests/core/stats/tiny_ratings.h"
#include "tests/support/test.h"

using namespace pantomo;

/// Unless another source is named, expected values are from tests/benchmarks/agreement/peer.py.
class MultiReaderTest : public QObject {
    Q_OBJECT

    // In the order of listCohorts().
    enum CohortIndex { Experts, Unaided, Aided, ModelA, ModelB };
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    /// Four students in two arms, two models, three experts and the truth, on 40 cases of 20 patients.
    static Ratings makeRatings() {
        std::vector<Rater> raters;
        for (const char* arm : {"unaided", "aided"})
            for (const char* name : {"S1", "S2", "S3", "S4"})
                raters.push_back({name, Group::Student, true, false, arm});
        raters.insert(raters.end(),
                      {{"A", Group::Model}, {"B", Group::Model}, {"E1"}, {"E2"}, {"E3"}, {"R", Group::Report}});
        std::vector<RatedCase> cases(40);
        for (std::size_t item = 0; item < cases.size(); ++item)
            cases[item] = {std::to_string(item), std::to_string(item / 2)};
        Ratings ratings(cases, raters, {"caries"});
        std::uint64_t state = 1;
        for (std::size_t rater = 0; rater < 13; ++rater) {
            for (std::size_t item = 0; item < cases.size(); ++item) {
                state = (state * 1103515245 + 12345) % (1ULL << 31);
                const std::uint64_t gain = 1 + (rater >= 4 && rater < 9 ? state >> 20 & 1 : 0);
                const auto rating = static_cast<int>(1 + (state >> 16) % 3 + (item % 3 == 0 ? gain : 0) +
                                                     (item % 5 == rater / 4 ? 1 : 0));
                ratings.setConfidence(rater, 0, item, rating);
                ratings.setAnswer(rater, 0, item, toAnswer(rating >= 4));
                ratings.setGrade(rater, 0, item, rater == 10 && item % 7 == 0 ? -1 : rating - 1);
                ratings.setAnswer(13, 0, item, toAnswer(item % 3 == 0));
            }
        }
        return ratings;
    }

private slots:
    void studentDistributionMatchesScipy() {
        PANTOMO_NEAR(getStudentQuantile(0.975, 1), 12.706204736174694, 1e-9);
        PANTOMO_NEAR(getStudentQuantile(0.975, 15.259674589), 2.128294795291494, 1e-10);
        PANTOMO_NEAR(getStudentQuantile(0.975, 1e6), 1.959966356814107, 1e-7);
        PANTOMO_NEAR(getUpperTailProbability(3.2, 2.5), 0.031705514118190725, 1e-12);
        PANTOMO_NEAR(getUpperTailProbability(0.1, 400), 0.4601972124442742, 1e-10);
    }

    void comparisonMatchesPeer_data() {
        QTest::addColumn<Metric>("metric");
        QTest::addColumn<bool>("isRandom");
        QTest::addColumn<int>("first");
        QTest::addColumn<int>("second");
        QTest::addColumn<QList<double>>("expected"); // the difference, its lower limit, df and p
        const auto addRow = [](const char* name, Metric metric, bool isRandom, const QList<double>& expected,
                               int first = Aided, int second = Unaided) {
            QTest::newRow(name) << metric << isRandom << first << second << expected;
        };
        addRow("AUC", Metric::Auc, true, {0.1342719780, -0.0027747373, 44.73522049, 0.0546177482});
        addRow("AUC, fixed", Metric::Auc, false, {0.1342719780, -0.0073785252, infinity, 0.0631874568});
        addRow("sensitivity", Metric::Sensitivity, true, {0.2857142857, 0.0119006171, 26.81923847, 0.0414604937});
        addRow("sensitivity, fixed", Metric::Sensitivity, false, {0.2857142857, 0.0266860235, infinity, 0.0306269239});
        addRow("specificity", Metric::Specificity, true, {0.0096153846, -0.0863814137, 4.93070694, 0.8064124294});
        addRow("specificity, fixed", Metric::Specificity, false, {0.0096153846, -0.0546369910, infinity, 0.7692858859});
        addRow("MCC", Metric::Mcc, true, {0.2615825064, -0.0968065251, 23.73153544, 0.1449289124});
        addRow("MCC, fixed", Metric::Mcc, false, {0.2615825064, -0.0476688687, infinity, 0.0973478121});
        addRow("model and readers", Metric::Auc, true, {0.1510989011, 0.0249387306, 819.11133551, 0.0189655657}, ModelA,
               Unaided);
        addRow("two models", Metric::Auc, true, {0.1387362637, -0.0298919471, infinity, 0.1068466166}, ModelA, ModelB);
        addRow("two groups", Metric::Auc, true, {-0.1272893773, -0.2372493864, 262.49601126, 0.0234487672}, Unaided,
               Experts);
    }
    void comparisonMatchesPeer() {
        QFETCH(Metric, metric);
        QFETCH(bool, isRandom);
        QFETCH(int, first);
        QFETCH(int, second);
        QFETCH(QList<double>, expected);
        const Ratings ratings = makeRatings();
        const std::vector<Cohort> cohorts = listCohorts(ratings);
        const AnalysisPlan plan{.readers = isRandom ? ReaderEffect::Random : ReaderEffect::Fixed};
        const MrmcEstimate actual =
            MrmcAnalysis(ratings, plan, Standard::Labels, metric).compare(cohorts[first], cohorts[second]).difference;
        QVERIFY(actual.test && actual.interval);
        PANTOMO_NEAR(actual.value, expected[0], 1e-9);
        PANTOMO_NEAR(actual.interval->low, expected[1], 1e-9);
        PANTOMO_NEAR(1 / actual.test->degreesOfFreedom, 1 / expected[2], 1e-9);
        PANTOMO_NEAR(actual.test->pValue, expected[3], 1e-9);
    }

    void readerAucMatchesScikitLearn() {
        const Ratings ratings = makeRatings();
        const ConditionRoc roc = analyseRoc(ratings, {}, Standard::Labels, 0, Resampling(ratings, {}));
        const Estimate& auc = std::ranges::find(roc.readers, 0U, &ReaderRoc::rater)->auc;
        PANTOMO_NEAR(auc.value, 0.6964285714285714, 1e-12);
        QVERIFY(auc.interval->low < *auc.value - 0.05 && auc.interval->high > *auc.value + 0.05);
        PANTOMO_NEAR(roc.cohortAucs[Aided].value, 0.8526785714285714, 1e-12);
    }

    void weightedKappaMatchesScikitLearn() {
        const Ratings ratings = makeRatings();
        const auto agreement = measureOrdinalAgreement(ratings, {}, 0, Resampling(ratings, {}));
        PANTOMO_NEAR(agreement->weightedKappa.value, 0.5007030573981729, 1e-12);
        QCOMPARE(agreement->pairCount, 3);
    }

    // Krippendorff's example with four observers and missing values; the digits are the krippendorff package's.
    void ordinalAlphaMatchesPublishedExample() {
        const std::vector<std::string> rows = {"123321412...", "1233224125.3", ".3332342251.", "12332441251."};
        Ratings ratings(std::vector<RatedCase>(12), {{"A"}, {"B"}, {"C"}, {"D"}}, {"caries"});
        for (std::size_t rater = 0; rater < rows.size(); ++rater)
            for (std::size_t item = 0; item < rows[rater].size(); ++item)
                ratings.setGrade(rater, 0, item, rows[rater][item] == '.' ? -1 : rows[rater][item] - '0');
        const AnalysisPlan plan{.resamples = 0};
        PANTOMO_NEAR(measureOrdinalAgreement(ratings, plan, 0, Resampling(ratings, plan))->ordinalAlpha,
                     0.8153875037548814, 1e-12);
    }

    // With one case for each patient, the jackknife of a mean is the usual standard error, so this is a paired t test.
    void readingTimeOfOneReaderHasThePairedStandardError() {
        Ratings ratings({{"a"}, {"b"}, {"c"}, {"d"}},
                        {{"S", Group::Student, false, false, "unaided"}, {"S", Group::Student, false, false, "aided"}},
                        {"caries"});
        for (std::size_t item = 0; item < 4; ++item) {
            ratings.setSeconds(0, item, std::array{10, 20, 30, 40}[item]);
            ratings.setSeconds(1, item, std::array{9, 18, 27, 34}[item]);
        }
        const std::vector<Cohort> cohorts = listCohorts(ratings);
        const MrmcEstimate actual =
            MrmcAnalysis(ratings, {}, Standard::Majority, Metric::Seconds).compare(cohorts[1], cohorts[0]).difference;
        PANTOMO_NEAR(actual.value, -3, 1e-12);
        PANTOMO_NEAR(actual.test->standardError, std::sqrt(14.0 / 3 / 4), 1e-12);
    }

    void meanOverConditionsSurvivesASinglePositiveCase() {
        const Ratings ratings =
            test::tinyRatings({{"M1", "11010010 10000000"}, {"M2", "10011010 01000000"}, {"R", "11110000 10000000"}});
        const std::vector<Cohort> cohorts = listCohorts(ratings);
        const MrmcAnalysis analysis(ratings, {}, Standard::Labels, Metric::Sensitivity);
        QCOMPARE(analysis.compare(cohorts[0], cohorts[1], 1).difference.gap, Gap::NoVariance);
        const MrmcEstimate mean = analysis.compare(cohorts[0], cohorts[1]).difference;
        PANTOMO_NEAR(mean.value, (0.25 + 1) / 2, 1e-12);
        QVERIFY(mean.test);
    }

    // The benchmark runs the same simulation at length, for the figures in docs/statistics.md.
    void simulatedTypeOneErrorAndCoverageAreNominal() {
        const MrmcDesign design{.readerCount = 5, .caseCount = 60, .casesPerPatient = 2, .prevalence = 0.5};
        const PrimaryComparison arms{Group::Student, Group::Student, Standard::Labels, 0, "2", "1", Metric::Auc};
        const PrimaryComparison model{Group::Model, Group::Student, Standard::Labels, 0, {}, {}, Metric::Sensitivity};
        for (const PrimaryComparison& primary : {arms, model}) {
            const PowerEstimate null = estimatePower(design, {.primary = primary}, 600);
            PANTOMO_NEAR(null.rejectionRate, 0.05, 0.027); // three standard errors
            MrmcDesign effective = design;
            effective.difference = 0.1;
            const PowerEstimate alternative = estimatePower(effective, {.primary = primary}, 300);
            QVERIFY2(alternative.coverage > 0.88, qPrintable(QString::number(alternative.coverage)));
            QVERIFY(alternative.power > null.power + 0.15);
        }
    }
};

PANTOMO_TEST(MultiReaderTest)
#include "mrmc_test.moc"
