#include "core/features/agreement/outlines/mask_fusion.h"

#include "core/imaging/mask_image.h"

#include <bit>
#include <map>

namespace pantomo {
namespace {

/// Bit `i` is set if mask `i` contains the pixel.
using VotePattern = std::uint64_t;

VotePattern getVotePattern(const std::vector<Mask>& masks, int x, int y) {
    VotePattern pattern = 0;
    for (std::size_t index = 0; index < masks.size(); ++index)
        pattern |= (masks[index].contains(x, y) ? VotePattern{1} : 0) << index;
    return pattern;
}

bool hasVote(VotePattern pattern, std::size_t index) {
    return (pattern >> index & 1) != 0;
}

Box getCommonBox(const std::vector<Mask>& masks) {
    Box box;
    for (const Mask& mask : masks)
        box = enclosure(box, mask.box());
    return box;
}

/// All pixels with one vote pattern have one posterior, so STAPLE iterates over patterns, not pixels.
struct PatternEstimate {
    double pixelCount = 0;
    double posterior = 0;
};
using PatternEstimates = std::map<VotePattern, PatternEstimate>;

/// The M step. Returns the largest change of a sensitivity or specificity.
double updatePerformance(const PatternEstimates& patterns, StapleResult& result) {
    double maxChange = 0;
    for (std::size_t index = 0; index < result.sensitivities.size(); ++index) {
        double truePositives = 0;
        double trueNegatives = 0;
        double positives = 0;
        double negatives = 0;
        for (const auto& [pattern, estimate] : patterns) {
            const double foreground = estimate.pixelCount * estimate.posterior;
            const double background = estimate.pixelCount - foreground;
            positives += foreground;
            negatives += background;
            truePositives += hasVote(pattern, index) ? foreground : 0;
            trueNegatives += hasVote(pattern, index) ? 0 : background;
        }
        const double sensitivity = positives > 0 ? truePositives / positives : 1;
        const double specificity = negatives > 0 ? trueNegatives / negatives : 1;
        maxChange = std::max({maxChange, std::abs(sensitivity - result.sensitivities[index]),
                              std::abs(specificity - result.specificities[index])});
        result.sensitivities[index] = sensitivity;
        result.specificities[index] = specificity;
    }
    return maxChange;
}

/// The E step.
void updatePosteriors(PatternEstimates& patterns, const StapleResult& result, double prior) {
    for (auto& [pattern, estimate] : patterns) {
        double foreground = prior;
        double background = 1 - prior;
        for (std::size_t index = 0; index < result.sensitivities.size(); ++index) {
            foreground *= hasVote(pattern, index) ? result.sensitivities[index] : 1 - result.sensitivities[index];
            background *= hasVote(pattern, index) ? 1 - result.specificities[index] : result.specificities[index];
        }
        if (foreground + background > 0)
            estimate.posterior = foreground / (foreground + background);
    }
}

} // namespace

double computeDice(const Mask& first, const Mask& second) {
    const std::int64_t areaSum = first.area() + second.area();
    return areaSum == 0 ? 0 : 2 * static_cast<double>(overlap(first, second)) / static_cast<double>(areaSum);
}

Mask fuseByMajority(const std::vector<Mask>& masks, std::optional<std::size_t> tieBreaker) {
    return maskWhere(getCommonBox(masks), [&](int x, int y) {
        const VotePattern pattern = getVotePattern(masks, x, y);
        const std::size_t doubledVotes = 2 * static_cast<std::size_t>(std::popcount(pattern));
        return doubledVotes > masks.size() ||
               (doubledVotes == masks.size() && tieBreaker && hasVote(pattern, *tieBreaker));
    });
}

StapleResult fuseByStaple(const std::vector<Mask>& masks, const Box& region) {
    PatternEstimates patterns;
    for (int y = region.y; y < region.bottom(); ++y)
        for (int x = region.x; x < region.right(); ++x)
            ++patterns[getVotePattern(masks, x, y)].pixelCount;
    double prior = 0;
    for (auto& [pattern, estimate] : patterns) {
        estimate.posterior = std::popcount(pattern) / static_cast<double>(masks.size());
        prior += estimate.posterior * estimate.pixelCount / region.width / region.height;
    }
    StapleResult result{{}, std::vector<double>(masks.size()), std::vector<double>(masks.size())};
    constexpr int maxIterationCount = 10'000;
    constexpr double tolerance = 1e-9;
    for (int iteration = 0; iteration < maxIterationCount; ++iteration) {
        const double change = updatePerformance(patterns, result);
        updatePosteriors(patterns, result, prior);
        if (change < tolerance)
            break;
    }
    result.mask =
        maskWhere(region, [&](int x, int y) { return patterns.at(getVotePattern(masks, x, y)).posterior > 0.5; });
    return result;
}

Box getStapleRegion(const std::vector<Mask>& masks, int imageWidth, int imageHeight) {
    const Box box = getCommonBox(masks);
    const int marginX = (box.width + 3) / 4;
    const int marginY = (box.height + 3) / 4;
    return intersection({box.x - marginX, box.y - marginY, box.width + 2 * marginX, box.height + 2 * marginY},
                        {0, 0, imageWidth, imageHeight});
}

} // namespace pantomo
