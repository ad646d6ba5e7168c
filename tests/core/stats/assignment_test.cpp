#include "core/base/random.h"
#include "core/stats/assignment.h"
#include "tests/support/test.h"

#include <set>

using namespace pantomo;
using Gains = std::vector<std::vector<double>>;

class NumberingTest : public QObject {
    Q_OBJECT

    static double bestByTrial(const Gains& gains, std::size_t row = 0, unsigned taken = 0) {
        if (row == gains.size())
            return 0;
        double best = bestByTrial(gains, row + 1, taken);
        for (std::size_t column = 0; column < gains[row].size(); ++column)
            if ((taken >> column & 1U) == 0)
                best = std::max(best, gains[row][column] + bestByTrial(gains, row + 1, taken | 1U << column));
        return best;
    }

private slots:
    void twoTeethNeverShareANumber() {
        QCOMPARE(ml::bestAssignment({{0.9, 0.8}, {0.85, 0.1}}), (std::vector{1, 0}));
        QCOMPARE(ml::bestAssignment({{0.5}, {0.9}}), (std::vector{-1, 0}));
        QCOMPARE(ml::bestAssignment({}), std::vector<int>());
    }

    void matchesTryingEverything() {
        Random random(2);
        for (int round = 0; round < 300; ++round) {
            Gains gains(1 + random.below(6), std::vector<double>(1 + random.below(6)));
            for (auto& row : gains)
                std::ranges::generate(row, [&] { return random.uniform(-1, 2); });
            const std::vector<int> chosen = ml::bestAssignment(gains);
            std::set<int> used;
            double sum = 0;
            for (std::size_t row = 0; row < gains.size(); ++row) {
                QVERIFY(chosen[row] < 0 || used.insert(chosen[row]).second);
                sum += chosen[row] < 0 ? 0 : gains[row][chosen[row]];
            }
            QVERIFY(std::abs(sum - bestByTrial(gains)) < 1e-9);
        }
    }
};

PANTOMO_TEST(NumberingTest)
#include "assignment_test.moc"
