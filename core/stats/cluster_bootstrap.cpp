#include "core/stats/cluster_bootstrap.h"

#include "core/base/message.h"
#include "core/base/random.h"

#include <algorithm>

namespace pantomo {

ClusterBootstrap::ClusterBootstrap(std::size_t clusterCount, int resampleCount, std::uint64_t seed)
    : sampleCount_(clusterCount > 1 ? 1 + static_cast<std::size_t>(resampleCount) : 1) {
    if (clusterCount * sampleCount_ > drawLimit)
        throw Error("%1 patients allow at most %2 resamples", clusterCount, drawLimit / clusterCount - 1);
    weights_.resize(clusterCount * sampleCount_);
    for (std::size_t cluster = 0; cluster < clusterCount; ++cluster)
        weights_[cluster * sampleCount_] = 1;
    for (std::size_t sample = 1; sample < sampleCount_; ++sample) {
        Random random(seed, sample);
        for (std::size_t draw = 0; draw < clusterCount; ++draw)
            ++weights_[random.below(clusterCount) * sampleCount_ + sample];
    }
}

std::vector<std::int32_t> ClusterBootstrap::sumWeights(std::span<const std::size_t> items,
                                                       std::span<const std::size_t> clusterIndices) const {
    // 16-bit partial sums double the vector width. 256 weights of at most 255 cannot overflow them.
    constexpr std::size_t batchSize = 256;
    const std::size_t sampleCount = sampleCount_;
    std::vector<std::int32_t> sums(sampleCount);
    for (std::size_t start = 0; start < items.size(); start += batchSize) {
        std::vector<std::uint16_t> partialSums(sampleCount);
        for (const std::size_t item : items.subspan(start, std::min(batchSize, items.size() - start))) {
            const std::uint8_t* const weights = &weights_[clusterIndices[item] * sampleCount];
            for (std::size_t sample = 0; sample < sampleCount; ++sample)
                partialSums[sample] += weights[sample];
        }
        for (std::size_t sample = 0; sample < sampleCount; ++sample)
            sums[sample] += partialSums[sample];
    }
    return sums;
}

} // namespace pantomo
