#include "core/domain/fdi.h"
#include "core/ml/inference/arch_numbering.h"
#include "tests/support/test.h"

#include <map>

using namespace pantomo;

namespace {

/// `probabilities` maps FDI numbers to their probability.
ml::ArchCandidate makeCandidate(double x, const std::map<int, double>& probabilities, double confidence = 0.9) {
    ml::ArchCandidate candidate{x, confidence};
    for (const auto& [number, probability] : probabilities)
        candidate.probabilities[std::ranges::find(fdi::permanent(), number) - fdi::permanent().begin()] = probability;
    return candidate;
}

/// The lower teeth 43 to 33, evenly spaced at about 30 pixels a unit, and then `others`.
std::vector<ml::ArchCandidate> makeLowerArch(const std::vector<ml::ArchCandidate>& others) {
    std::vector<ml::ArchCandidate> candidates;
    for (const auto& [number, x] : std::map<int, double>{{43, -56}, {42, -30}, {41, -10}, {31, 10}, {32, 30}, {33, 56}})
        candidates.push_back(makeCandidate(x, {{number, 1}}));
    candidates.append_range(others);
    return candidates;
}

/// The FDI numbers of the last `count` slots, with 0 for no number.
std::vector<int> getLastNumbers(const std::vector<int>& assigned, std::size_t count) {
    std::vector<int> numbers;
    for (const int slot : std::span(assigned).last(count))
        numbers.push_back(slot < 0 ? 0 : fdi::permanent()[slot]);
    return numbers;
}

} // namespace

class ArchNumberingTest : public QObject {
    Q_OBJECT

private slots:
    void numbersEveryQuadrantFromTheViewersLeft() {
        std::vector<ml::ArchCandidate> candidates;
        for (const int number : fdi::permanent())
            candidates.push_back(makeCandidate(fdi::archPlace(number), {{number, 0.5}, {fdi::mirrored(number), 0.5}}));
        QVERIFY(std::ranges::equal(getLastNumbers(ml::assignSlotsAlongArch(candidates), 32), fdi::permanent()));
    }

    void orderCorrectsSwappedNeighbours() {
        const auto candidates =
            makeLowerArch({makeCandidate(83, {{34, 0.4}, {35, 0.6}}), makeCandidate(113, {{34, 0.6}, {35, 0.4}})});
        QCOMPARE(getLastNumbers(ml::assignSlotsIndependently(candidates), 2), (std::vector{35, 34}));
        QCOMPARE(getLastNumbers(ml::assignSlotsAlongArch(candidates), 2), (std::vector{34, 35}));
    }

    void spacingCorrectsARunBesideAGap() {
        const auto candidates =
            makeLowerArch({makeCandidate(83, {{34, 1}}), makeCandidate(113, {{35, 1}}),
                           makeCandidate(198, {{36, 0.6}, {37, 0.4}}), makeCandidate(240, {{37, 0.6}, {38, 0.4}})});
        QCOMPARE(getLastNumbers(ml::assignSlotsIndependently(candidates), 2), (std::vector{36, 37}));
        QCOMPARE(getLastNumbers(ml::assignSlotsAlongArch(candidates), 2), (std::vector{37, 38}));
    }

    void keepsConfidentNumbersBesideAClosedGap() {
        const auto candidates =
            makeLowerArch({makeCandidate(83, {{34, 0.1}, {35, 0.9}}), makeCandidate(122, {{36, 1}})});
        QCOMPARE(getLastNumbers(ml::assignSlotsAlongArch(candidates), 2), (std::vector{35, 36}));
    }

    void numbersADisplacedToothOutOfOrder() {
        const auto candidates = makeLowerArch({makeCandidate(0, {{34, 0.9}})});
        QCOMPARE(getLastNumbers(ml::assignSlotsAlongArch(candidates), 7), (std::vector{31, 32, 33, 41, 42, 43, 34}));
    }

    void dropsTheWeakerOfTwoCandidatesForOneNumber() {
        const auto candidates = makeLowerArch({makeCandidate(83, {{34, 1}}), makeCandidate(90, {{34, 1}}, 0.4)});
        QCOMPARE(getLastNumbers(ml::assignSlotsAlongArch(candidates), 2), (std::vector{34, 0}));
        QVERIFY(ml::assignSlotsAlongArch({}).empty());
    }

    void implantsWithUncertainSitesStayInOrder() {
        std::vector<ml::ArchCandidate> implants = {makeCandidate(-200, {{14, 0.9}}), makeCandidate(-190, {{23, 0.02}}),
                                                   makeCandidate(-20, {{22, 0.9}})};
        for (ml::ArchCandidate& implant : implants) {
            implant.probabilities = ml::smoothAlongArch(implant.probabilities);
            implant.isAlwaysInOrder = true;
        }
        const std::vector<int> numbers = getLastNumbers(ml::assignSlotsAlongArch(makeLowerArch(implants)), 3);
        QVERIFY(!std::ranges::contains(numbers, 0));
        QVERIFY(std::ranges::is_sorted(numbers, {}, fdi::archPlace));
    }

    void deciduousToothIsNoPermanentMolar() {
        ml::ArchCandidate molar = makeCandidate(0, {{34, 0.2}, {35, 0.1}, {36, 0.4}, {37, 0.3}});
        molar.probabilities = ml::restrictToDeciduous(molar.probabilities);
        QCOMPARE(getLastNumbers(ml::assignSlotsIndependently({&molar, 1}), 1), std::vector{35});
    }

    void implantTakesTheFreeNeighbouringSite() {
        ml::ArchCandidate implant = makeCandidate(83, {{33, 1}});
        implant.probabilities = ml::smoothAlongArch(implant.probabilities);
        QCOMPARE(getLastNumbers(ml::assignSlotsAlongArch(makeLowerArch({implant})), 1), std::vector{34});
    }
};

PANTOMO_TEST(ArchNumberingTest)
#include "arch_numbering_test.moc"
