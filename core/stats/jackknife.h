#pragma once

#include "core/stats/reference.h"
#include "core/stats/resampling.h"

namespace pantomo {

/// A statistic with its delete-one-cluster jackknife replicates.
struct Jackknife {
    struct Deviation {
        std::size_t cluster = 0;
        double value = 0; ///< the replicate less the statistic; NaN if the replicate is undefined
    };

    double value = undefined;
    /// Sorted by cluster. Clusters that contribute no data are omitted, since their deviation is 0.
    std::vector<Deviation> deviations;

    bool isDefined() const { return !std::isnan(value); }
};

/// One rater's `metric` for one condition over `cases`. For Metric::Seconds, `condition` and `cases` are ignored.
Jackknife computeJackknife(const Ratings& ratings, const CaseClusters& clusters, Metric metric, std::size_t rater,
                           std::size_t condition, std::span<const ReferencedCase> cases);

Jackknife subtractJackknife(const Jackknife& first, const Jackknife& second);

/// The mean of the defined `terms`. Each replicate is the mean of the terms that are defined in it.
Jackknife averageJackknives(std::span<const Jackknife> terms);

} // namespace pantomo
