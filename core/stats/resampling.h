#pragma once

#include "core/stats/cluster_bootstrap.h"
#include "core/stats/confusion.h"
#include "core/stats/estimate.h"
#include "core/stats/plan.h"

#include <array>

namespace pantomo {

struct ReferenceChange;

/// The cluster of each case: its patient, or the case itself. Clusters are numbered by name, so that the order of the
/// cases does not matter.
struct CaseClusters {
    CaseClusters() = default;
    explicit CaseClusters(const Ratings& ratings);

    std::vector<std::size_t> indices;
    std::size_t count = 0;
};

/// All the bootstrap draws of a study: how often each case and each reader counts in each resample. Every figure uses
/// the same draws, which is what pairs the differences. Position 0 is the study as it is, where all count once.
class Resampling {
public:
    Resampling(const Ratings& ratings, const AnalysisPlan& plan);

    std::size_t size() const { return bootstrap_.getSampleCount(); }
    /// How many of these cases each resample holds.
    std::vector<std::int32_t> count(std::span<const std::size_t> items) const;
    /// People are drawn within their group, with all their arms, unless readers are fixed. A model always counts once.
    const Samples& raterWeights(std::size_t rater) const { return raterWeights_[rater]; }
    /// The number of cases in each resample. Only for a plan that has resamples.
    const std::vector<std::int32_t>& caseCounts() const { return caseCounts_; }

private:
    void drawPeople(const Ratings& ratings, Group group, std::uint64_t seed);

    CaseClusters clusters_;
    ClusterBootstrap bootstrap_;
    std::vector<std::int32_t> caseCounts_;
    std::vector<Samples> raterWeights_;
};

/// The cases to visit for a sparse rater; empty (std::nullopt) to visit all cases.
using CaseSubset = std::optional<std::span<const std::size_t>>;

CaseSubset getCaseSubset(const Ratings& ratings, std::size_t rater);

/// A 2x2 table in every resample, summed over the pairs of columns that were added.
class ResampledTable {
public:
    explicit ResampledTable(const Resampling& resampling);

    /// `subset` must include every case that both columns have decided.
    void add(AnswerColumn reader, AnswerColumn reference, CaseSubset subset = {});
    void add(const ResampledTable& other);
    /// Updates a table of `reader` against `reference` to the reference that results from `changes`.
    void applyChanges(AnswerColumn reader, AnswerColumn reference, std::span<const ReferenceChange> changes);
    const Confusion& observed() const { return observed_; }

    /// `statistic` of the table in every sample.
    template <class Statistic>
    Samples evaluate(Statistic statistic) const {
        Samples samples(resampling_.size(), statistic(observed_));
        for (std::size_t index = 1; index < samples.size(); ++index)
            samples[index] = statistic(Confusion{1.0 * cells_[0][index], 1.0 * cells_[1][index], 1.0 * cells_[2][index],
                                                 1.0 * cells_[3][index]});
        return samples;
    }
    Samples mcc() const;
    Samples kappa() const;

private:
    using CellCases = std::array<std::vector<std::size_t>, 4>;

    void addCases(std::size_t cell, std::span<const std::size_t> items, int sign);
    void addCounts(std::size_t cell, const std::vector<std::int32_t>& counts, int sign);

    const Resampling& resampling_;
    Confusion observed_;
    /// True positives, false positives, false negatives, true negatives. Empty without resamples.
    std::array<std::vector<std::int32_t>, 4> cells_;
};

} // namespace pantomo
