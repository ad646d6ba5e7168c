#include "core/ml/inference/tooth_corrections.h"
#include "tests/support/test.h"

#include <ranges>

using namespace pantomo;

namespace {

Mask makeFilledMask(const Box& box) {
    return {box, std::vector<std::uint8_t>(static_cast<std::size_t>(box.width) * box.height, 1)};
}

/// A tooth of 10 x 30 pixels with one prediction.
Tooth makeTooth(int number, const std::string& condition, double probability, const Box& outline = {}) {
    return {
        number, makeFilledMask({0, 0, 10, 30}), 1, {{condition, probability, 0.5, {}, false, makeFilledMask(outline)}}};
}

std::vector<int> getNumbers(const Analysis& analysis) {
    return analysis.teeth | std::views::transform(&Tooth::number) | std::ranges::to<std::vector>();
}

} // namespace

class ToothCorrectionsTest : public QObject {
    Q_OBJECT

private slots:
    void removesACrownWithoutARoot() {
        Analysis analysis{100, 100};
        analysis.teeth = {makeTooth(35, "crown", 0.9, {0, 0, 10, 12}), makeTooth(36, "crown", 0.9, {0, 0, 10, 28}),
                          makeTooth(37, "crown", 0.1), makeTooth(38, "filling", 0.9, {0, 0, 10, 28})};
        ml::removePontics(analysis);
        QCOMPARE(getNumbers(analysis), (std::vector{35, 37, 38}));
    }

    void assessesRetentionOnlyInAdults() {
        Analysis analysis{100, 100, "", Caution::None, {makeTooth(85, "prolonged_retention", 0.9)}};
        ml::removeRetentionInChildren(analysis);
        QCOMPARE(analysis.teeth.front().predictions.size(), 1U);
        analysis.caution = Caution::MixedDentition;
        ml::removeRetentionInChildren(analysis);
        QVERIFY(analysis.teeth.front().predictions.empty());
    }
};

PANTOMO_TEST(ToothCorrectionsTest)
#include "tooth_corrections_test.moc"
