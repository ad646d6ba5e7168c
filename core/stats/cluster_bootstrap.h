#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pantomo {

/// Seeded bootstrap draws of clusters, such as patients or radiographs. Sample 0 is the observed data, in which every
/// cluster has weight 1, so that an estimate and its interval come from the same code.
class ClusterBootstrap {
public:
    /// The maximum of clusters times resamples.
    static constexpr std::size_t drawLimit = 1'000'000'000;

    /// Fewer than two clusters give no resamples. Throws Error above drawLimit.
    ClusterBootstrap(std::size_t clusterCount, int resampleCount, std::uint64_t seed);

    /// The number of resamples plus one.
    std::size_t getSampleCount() const { return sampleCount_; }
    /// How often `cluster` was drawn in `sample`.
    int getWeight(std::size_t cluster, std::size_t sample) const { return weights_[cluster * sampleCount_ + sample]; }
    /// For each sample, the total weight of the observations `items`; `clusterIndices` maps each to its cluster.
    std::vector<std::int32_t> sumWeights(std::span<const std::size_t> items,
                                         std::span<const std::size_t> clusterIndices) const;

private:
    std::size_t sampleCount_;
    std::vector<std::uint8_t> weights_; ///< by cluster, then by sample
};

} // namespace pantomo
