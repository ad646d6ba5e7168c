#include "core/ml/inference/arch_numbering.h"

#include "core/stats/assignment.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace pantomo::ml {
namespace {

constexpr int sitesPerQuadrant = 8;
constexpr int sitesPerJaw = 2 * sitesPerQuadrant;
/// A candidate gets no number rather than one that is less probable than this.
constexpr double minSlotProbability = 0.004;
constexpr double maxSpacingCost = 2.5;

/// The median horizontal distance from each tooth's centroid to its mesial neighbour's, relative to the mean of all
/// such distances, in the complete dentitions of the UFBA training split. Upper jaw, then lower jaw.
constexpr std::array<std::array<double, sitesPerQuadrant>, 2> mesialDistances = {
    {{1.02, 0.86, 0.93, 0.84, 0.86, 1.13, 1.25, 0.84}, {0.65, 0.66, 0.87, 0.91, 0.99, 1.29, 1.55, 1.39}}};

/// A site is an index along one jaw, from the viewer's left.
int getSlotOfSite(int jaw, int site) {
    const bool isViewerLeft = site < sitesPerQuadrant;
    const int quadrantIndex = 2 * jaw + static_cast<int>(isViewerLeft == (jaw == 1));
    return quadrantIndex * sitesPerQuadrant + (isViewerLeft ? sitesPerQuadrant - 1 - site : site - sitesPerQuadrant);
}

/// The expected distance between two sites, in units of the mean tooth spacing. `left` is less than `right`.
double getSiteDistance(int jaw, int left, int right) {
    double distance = 0;
    for (int site = left + 1; site <= right; ++site)
        distance += mesialDistances[jaw][std::abs(site - sitesPerQuadrant)];
    return distance;
}

double computeSlotGain(const ArchCandidate& candidate, int slot) {
    return candidate.confidence * std::log(std::max(candidate.probabilities[slot], 1e-9) / minSlotProbability);
}

/// A truncated log-normal cost. It is lower for a closed gap, which extraction and drift often leave.
double computeSpacingCost(double distanceRatio, bool skipsSites) {
    constexpr double deviation = 0.3;
    const double error = std::log(std::max(distanceRatio, 1e-6)) / deviation;
    return std::min(0.5 * error * error, skipsSites && error < 0 ? maxSpacingCost / 2 : maxSpacingCost);
}

using JawIndices = std::array<std::vector<std::size_t>, 2>;

/// The candidates' indices by jaw, each from left to right.
JawIndices sortIntoJaws(std::span<const ArchCandidate> candidates) {
    JawIndices jaws;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        const SlotProbabilities& values = candidates[index].probabilities;
        const auto* const lower = values.begin() + sitesPerJaw;
        jaws[std::reduce(lower, values.end()) > std::reduce(values.begin(), lower) ? 1 : 0].push_back(index);
    }
    for (std::vector<std::size_t>& indices : jaws)
        std::ranges::stable_sort(indices, {}, [&](std::size_t index) { return candidates[index].x; });
    return jaws;
}

/// The mean tooth spacing in the unit of ArchCandidate::x, or 0 if too few candidates are adjacent.
double estimateSpacing(std::span<const ArchCandidate> candidates, const JawIndices& jaws) {
    constexpr std::size_t minPairCount = 4;
    std::vector<double> spacings;
    for (int jaw = 0; jaw < 2; ++jaw) {
        const auto findBestSite = [&](std::size_t index) {
            return std::ranges::max(std::views::iota(0, sitesPerJaw), {}, [&](int site) {
                return candidates[index].probabilities[getSlotOfSite(jaw, site)];
            });
        };
        for (const auto [left, right] : jaws[jaw] | std::views::pairwise)
            if (const int site = findBestSite(left); findBestSite(right) == site + 1)
                spacings.push_back((candidates[right].x - candidates[left].x) / getSiteDistance(jaw, site, site + 1));
    }
    if (spacings.size() < minPairCount)
        return 0;
    std::ranges::sort(spacings);
    return spacings[spacings.size() / 2];
}

/// Finds the best chain of (candidate, site) pairs that increases in both, by dynamic programming.
void assignJaw(std::span<const ArchCandidate> candidates, const std::vector<std::size_t>& indices, int jaw,
               double spacing, std::vector<int>& assigned) {
    struct Chain {
        std::size_t index;
        int site;
        double gain;
        int previous; ///< in `chains`, or -1
    };
    std::vector<Chain> chains;
    for (const std::size_t index : indices) {
        for (int site = 0; site < sitesPerJaw; ++site) {
            double ownGain = computeSlotGain(candidates[index], getSlotOfSite(jaw, site));
            if (ownGain <= 0)
                continue;
            ownGain += candidates[index].isAlwaysInOrder ? 2 * maxSpacingCost : 0;
            Chain best{index, site, ownGain, -1};
            for (int previous = 0; previous < std::ssize(chains); ++previous) {
                const Chain& chain = chains[previous];
                if (chain.index == index || chain.site >= site)
                    continue;
                double gain = chain.gain + ownGain;
                if (spacing > 0)
                    gain -= computeSpacingCost((candidates[index].x - candidates[chain.index].x) /
                                                   (spacing * getSiteDistance(jaw, chain.site, site)),
                                               site - chain.site > 1);
                if (gain > best.gain)
                    best = {index, site, gain, previous};
            }
            chains.push_back(best);
        }
    }
    if (chains.empty())
        return;
    auto last = static_cast<int>(std::ranges::max_element(chains, {}, &Chain::gain) - chains.begin());
    for (; last >= 0; last = chains[last].previous)
        assigned[chains[last].index] = getSlotOfSite(jaw, chains[last].site);
}

/// Assigns the free slots to the candidates whose entry in `assigned` is -1.
std::vector<int> assignRemainingSlots(std::span<const ArchCandidate> candidates, std::vector<int> assigned) {
    std::vector gains(candidates.size(), std::vector<double>(SlotProbabilities().size()));
    for (std::size_t index = 0; index < candidates.size(); ++index)
        for (int slot = 0; slot < std::ssize(gains[index]); ++slot)
            if (assigned[index] < 0 && !std::ranges::contains(assigned, slot))
                gains[index][slot] = computeSlotGain(candidates[index], slot);
    const std::vector<int> remaining = bestAssignment(gains);
    for (std::size_t index = 0; index < candidates.size(); ++index)
        assigned[index] = std::max(assigned[index], remaining[index]);
    return assigned;
}

} // namespace

std::vector<int> assignSlotsIndependently(std::span<const ArchCandidate> candidates) {
    return assignRemainingSlots(candidates, std::vector(candidates.size(), -1));
}

std::vector<int> assignSlotsAlongArch(std::span<const ArchCandidate> candidates) {
    const JawIndices jaws = sortIntoJaws(candidates);
    const double spacing = estimateSpacing(candidates, jaws);
    std::vector assigned(candidates.size(), -1);
    for (int jaw = 0; jaw < 2; ++jaw)
        assignJaw(candidates, jaws[jaw], jaw, spacing, assigned);
    return assignRemainingSlots(candidates, std::move(assigned));
}

SlotProbabilities smoothAlongArch(const SlotProbabilities& probabilities) {
    constexpr double decayPerSite = 0.2;
    SlotProbabilities smoothed;
    smoothed.fill(1.25 * minSlotProbability);
    for (int jaw = 0; jaw < 2; ++jaw)
        for (int site = 0; site < sitesPerJaw; ++site)
            for (int other = 0; other < sitesPerJaw; ++other)
                smoothed[getSlotOfSite(jaw, site)] +=
                    probabilities[getSlotOfSite(jaw, other)] * std::pow(decayPerSite, std::abs(site - other));
    return smoothed;
}

SlotProbabilities restrictToDeciduous(SlotProbabilities probabilities) {
    constexpr int firstMolarIndex = 5;
    for (const auto quadrant : probabilities | std::views::chunk(sitesPerQuadrant)) {
        quadrant[firstMolarIndex - 1] += quadrant[firstMolarIndex];
        std::ranges::fill(quadrant | std::views::drop(firstMolarIndex), 0.0);
    }
    return probabilities;
}

} // namespace pantomo::ml
