#include "core/stats/checks.h"
#include "tests/core/stats/tiny_ratings.h"
#include "tests/support/test.h"

using namespace pantomo;

/// Each expected value comes from the independent implementation or the publication that is named beside it.
class KnownValuesTest : public QObject {
    Q_OBJECT

    const std::vector<test::Row> complete_ = {
        {"E1", "110100101100"}, {"E2", "110000101110"}, {"E3", "100100111100"}, {"E4", "110101001000"}};

private slots:
    void completeTable() {
        const Reliability found = test::pointFigures(complete_).conditions[0].reliability;
        PANTOMO_NEAR(found.fleissKappa.value, 0.41565217391304354, 1e-12); // statsmodels
        PANTOMO_NEAR(found.krippendorffAlpha, 0.4278260869565218, 1e-12);  // krippendorff
        PANTOMO_NEAR(found.gwetAc1.value, 0.417677642981, 1e-11);          // irrCAC
        PANTOMO_NEAR(found.observedAgreement, 0.708333333333, 1e-11);      // irrCAC
    }

    void unequalCounts() {
        const Reliability found = test::pointFigures({{"E1", "11010?1011-0"},
                                                      {"E2", "1100001-111-"},
                                                      {"E3", "1-0100111?0-"},
                                                      {"E4", "110-010010--"},
                                                      {"E5", "-1-1-0-0----"}})
                                      .conditions[0]
                                      .reliability;
        QCOMPARE(found.cases, 11);
        PANTOMO_NEAR(found.fleissKappa.value, 0.332818532819, 1e-11);      // irrCAC
        PANTOMO_NEAR(found.gwetAc1.value, 0.333847340015, 1e-11);          // irrCAC
        PANTOMO_NEAR(found.krippendorffAlpha, 0.42028985507246375, 1e-12); // krippendorff
    }

    // scikit-learn. For two readers, positive and negative agreement are the F1 scores of the two classes.
    void twoReaders() {
        const Ratings ratings = test::tinyRatings({{"E1", "110100101100111"}, {"E2", "100000101110010"}});
        const Figures figures = computeFigures(ratings, {.resamples = 0});
        const Confusion table = tabulate(ratings.answers(0, 0), ratings.answers(1, 0));
        PANTOMO_NEAR(matthews(table), 0.3888888888888889, 1e-12);
        PANTOMO_NEAR(table.sensitivity(), 0.8333333333333334, 1e-12);
        PANTOMO_NEAR(table.specificity(), 0.5555555555555556, 1e-12);
        PANTOMO_NEAR(figures.pairs[0].kappa.value, 0.35897435897435903, 1e-12);
        PANTOMO_NEAR(figures.conditions[0].reliability.positiveAgreement, 0.6666666666666666, 1e-12);
        PANTOMO_NEAR(figures.conditions[0].reliability.negativeAgreement, 0.6666666666666666, 1e-12);

        Ratings twice = test::tinyRatings({{"E1", "110100101100111"}});
        for (std::size_t item = 0; item < twice.cases().size(); ++item)
            twice.setRepeat(0, 0, item, ratings.answers(1, 0)[item]);
        PANTOMO_NEAR(computeFigures(twice, {}).repeats.at(0).kappa.value, 0.35897435897435903, 1e-12);
    }

    void largeCountsDoNotOverflow() {
        std::vector<Answer> reader(120000, Answer::Absent);
        std::vector<Answer> reference = reader;
        std::fill_n(reader.begin(), 60000, Answer::Present);
        std::fill_n(reference.begin() + 5000, 60000, Answer::Present);
        PANTOMO_NEAR(matthews(tabulate(reader, reference)), 5.0 / 6, 1e-12);
    }

    void percentilesAsNumPyHasThem() {
        Samples samples = {0, undefined};
        for (int index = 0; index < 2000; ++index)
            samples.push_back(index * 7919 % 2000);
        const Estimate estimate = estimateFrom(samples, Gap::None);
        PANTOMO_NEAR(estimate.interval->low, 49.975, 1e-9);
        PANTOMO_NEAR(estimate.interval->high, 1949.025, 1e-9);
        QCOMPARE(estimate.undefinedResamples, 1);
        PANTOMO_NEAR(estimateFrom({0, 1, 3, 1, 1}, Gap::None).interval->high, 2.85, 1e-12);
    }

    void rocWithEqualScores() {
        const std::vector<double> scores = {0.9, 0.8, 0.8, 0.7, 0.3, 0.3, 0.55, 0.1, 0.3, 0.6, 0.2, 0.05};
        const auto curve = rocCurve(scores, test::tinyRatings(complete_).answers(0, 0));
        PANTOMO_NEAR(curve->area, 0.8472222222222223, 1e-12); // scikit-learn
        QCOMPARE(curve->points.size(), 10U);
    }

    // The likelihood of the same model, maximised directly with SciPy's BFGS.
    void dawidSkeneFindsTheMaximum() {
        const std::vector<int> counts = {90, 9, 6, 4, 12, 3, 2, 7, 5, 2, 3, 8, 1, 6, 5, 21};
        std::vector<test::Row> rows = {{"E1", ""}, {"E2", ""}, {"E3", ""}, {"E4", ""}};
        for (std::size_t pattern = 0; pattern < counts.size(); ++pattern)
            for (std::size_t expert = 0; expert < rows.size(); ++expert)
                rows[expert].second.append(counts[pattern], (pattern >> expert & 1) != 0 ? '1' : '0');
        const LatentTruth truth = *dawidSkene(test::tinyRatings(rows), 0);
        PANTOMO_NEAR(truth.prevalence, 0.3323, 1e-4);
        const std::vector<double> sensitivity = {0.81102, 0.80296, 0.70778, 0.74329};
        const std::vector<double> specificity = {0.91526, 0.94381, 0.8883, 0.95481};
        for (std::size_t expert = 0; expert < rows.size(); ++expert) {
            PANTOMO_NEAR(truth.sensitivity[expert], sensitivity[expert], 1e-4);
            PANTOMO_NEAR(truth.specificity[expert], specificity[expert], 1e-4);
        }
        rows.resize(2);
        QVERIFY(!dawidSkene(test::tinyRatings(rows), 0));
    }

    void regressionsOfTheConditionsPaper() {
        // Its Table 9, and the same fit by statsmodels.
        const std::vector<double> kappa = {0.776, 0.506, 0.601, 0.479, 0.234, 0.750, 0.700,
                                           0.256, 0.045, 0.389, 0.485, 0.336, 0.468};
        const std::vector<double> frequency = {24, 10, 4, 7, 6, 10, 5, 5, 6, 5, 6, 4, 4};
        const std::vector<double> mcc = {0.819, 0.749, 0.526, 0.577, 0.620, 0.755, 0.688,
                                         0.264, 0.000, 0.369, 0.514, 0.397, 0.330};
        PANTOMO_NEAR(fitLine({kappa}, mcc)->rSquared, 0.663, 5e-4);
        const LinearFit both = *fitLine({kappa, frequency}, mcc);
        PANTOMO_NEAR(both.rSquared, 0.692200333072539, 1e-12);
        PANTOMO_NEAR(both.intercept, 0.08609326588290393, 1e-12);
        PANTOMO_NEAR(both.slopes[0], 0.7755835305222148, 1e-12);
        PANTOMO_NEAR(both.slopes[1], 0.008498924709644771, 1e-12);
        // Its Table 5.
        const auto onFrequency =
            fitLine({{4994, 1866, 1532, 1486, 1194, 1091, 964, 922, 773, 573, 470, 200, 181}},
                    {0.865, 0.658, 0.683, 0.397, 0.436, 0.632, 0.583, 0.327, 0.218, 0.252, 0.347, 0.353, 0.426});
        PANTOMO_NEAR(onFrequency->rSquared, 0.575, 5e-4);
        QVERIFY(!fitLine({kappa, kappa}, mcc));
        QVERIFY(!fitLine({{1, 2}}, {3, 5}));
    }
};

PANTOMO_TEST(KnownValuesTest)
#include "known_values_test.moc"
