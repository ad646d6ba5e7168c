#include "core/stats/folds.h"

#include "core/base/message.h"
#include "core/base/random.h"

#include <algorithm>
#include <numeric>

namespace pantomo::caries {
namespace {

struct FoldCounts {
    double carious = 0;
    double sound = 0;
};

std::vector<FoldCounts> talliesOf(const Labels& labels, const std::vector<int>& patients) {
    std::vector<FoldCounts> tallies(patients.empty() ? 0 : std::ranges::max(patients) + 1);
    for (std::size_t tooth = 0; tooth < labels.size(); ++tooth)
        ++(labels[tooth] == Answer::Present ? tallies[patients[tooth]].carious : tallies[patients[tooth]].sound);
    return tallies;
}

int countWith(const std::vector<FoldCounts>& tallies, double FoldCounts::* kind) {
    return static_cast<int>(
        std::ranges::count_if(tallies, [kind](const FoldCounts& tally) { return tally.*kind > 0; }));
}

} // namespace

int patientsOfRarerClass(const Labels& labels, const std::vector<int>& patients) {
    const std::vector<FoldCounts> tallies = talliesOf(labels, patients);
    return std::min(countWith(tallies, &FoldCounts::carious), countWith(tallies, &FoldCounts::sound));
}

std::vector<int> dealFolds(const Labels& labels, const std::vector<int>& patients, int count, std::uint64_t seed) {
    const auto carious = std::ranges::count(labels, Answer::Present);
    const auto sound = std::ssize(labels) - carious;
    if (carious == 0 || sound == 0)
        throw Error("both carious and sound teeth are needed, and there are %1 carious and %2 sound ones", carious,
                    sound);
    const std::vector<FoldCounts> tallies = talliesOf(labels, patients);
    std::vector<int> order(tallies.size());
    std::iota(order.begin(), order.end(), 0);
    Random(seed).shuffle(order);
    std::ranges::stable_sort(order, std::greater(),
                             [&](int patient) { return std::pair(tallies[patient].carious, tallies[patient].sound); });

    std::vector<FoldCounts> folds(count);
    std::vector<int> foldOf(tallies.size());
    for (const int patient : order) {
        const FoldCounts& own = tallies[patient];
        // How much the sum of the folds' squared shares of each class would grow, and then the fold's size.
        const auto best = std::ranges::min_element(folds, {}, [&](const FoldCounts& fold) {
            return std::pair(own.carious * fold.carious / (carious * carious) +
                                 own.sound * fold.sound / (sound * sound),
                             fold.carious + fold.sound);
        });
        best->carious += own.carious;
        best->sound += own.sound;
        foldOf[patient] = static_cast<int>(best - folds.begin());
    }
    if (countWith(folds, &FoldCounts::carious) < count || countWith(folds, &FoldCounts::sound) < count)
        throw Error("there are too few patients to give each of %1 folds both classes: %2 with a carious tooth and %3 "
                    "with a sound one. In folders, each subfolder is one patient unless a pattern is given",
                    count, countWith(tallies, &FoldCounts::carious), countWith(tallies, &FoldCounts::sound));
    return pick(foldOf, patients);
}

Split splitAt(const std::vector<int>& folds, int fold) {
    Split split;
    for (int tooth = 0; tooth < std::ssize(folds); ++tooth)
        (folds[tooth] == fold ? split.testing : split.training).push_back(tooth);
    return split;
}

} // namespace pantomo::caries
