#include "core/base/random.h"
#include "core/stats/calibration.h"
#include "tests/support/test.h"

using namespace pantomo;

class CalibrationTest : public QObject {
    Q_OBJECT

private slots:
    void recoversTheTrueCurve() {
        const ml::Calibration truth{0.5, -2};
        Random random(3);
        std::vector<ml::ScoredTooth> teeth;
        for (std::size_t index = 0; index < 30000; ++index) {
            const double logit = random.normal(-3, 5);
            teeth.push_back({logit, random.chance(truth.probability(logit)), index / 30});
        }
        const ml::Calibration fit = ml::calibrate(teeth);
        QVERIFY(std::abs(fit.slope - truth.slope) < 0.03);
        QVERIFY(std::abs(fit.intercept - truth.intercept) < 0.1);

        const ml::Performance found = ml::performance(fit, teeth);
        const double mcc = matthews(found.table);
        QVERIFY(found.mcc.low < mcc && mcc < found.mcc.high && found.mcc.high - found.mcc.low < 0.05);
        for (const double other : {0.05, 0.8})
            QVERIFY(mcc > matthews(ml::performance({fit.slope, fit.intercept, other}, teeth).table));
    }

    void separableClassesGetAThresholdBetweenThem() {
        std::vector<ml::ScoredTooth> teeth(50, {-12, false});
        teeth.insert(teeth.end(), 5, {9, true});
        const ml::Calibration fit = ml::calibrate(teeth);
        QVERIFY(fit.probability(-12) < fit.threshold && fit.threshold < fit.probability(9));
        QVERIFY(fit.probability(9) < 0.99);
    }

    void oneClassChangesNothing() {
        const std::vector<ml::ScoredTooth> teeth = {{1, false}, {-1, false}};
        QCOMPARE(ml::calibrate(teeth).probability(0), 0.5);
        QVERIFY(std::isnan(ml::performance({}, teeth).mcc.low));
    }
};

PANTOMO_TEST(CalibrationTest)
#include "calibration_test.moc"
