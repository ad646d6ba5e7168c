#pragma once

#include "core/stats/resampling.h"

namespace pantomo {

struct ReaderWeightedKappa {
    std::size_t rater = 0;
    Estimate kappa; ///< the mean of the rater's weighted kappas with each other voting expert
};

/// Agreement on the ordinal grades of one condition. Kappas have quadratic weights on the grades' values.
struct OrdinalAgreement {
    Estimate weightedKappa;             ///< the mean over the pairs of the plan's kappa group
    int pairCount = 0;                  ///< the pairs whose kappa is defined
    std::optional<double> ordinalAlpha; ///< Krippendorff's, with the ordinal metric, over the same group
    std::vector<ReaderWeightedKappa> readers;
};

/// Empty if no scored rater has graded the condition.
std::optional<OrdinalAgreement> measureOrdinalAgreement(const Ratings& ratings, const AnalysisPlan& plan,
                                                        std::size_t condition, const Resampling& resampling);

} // namespace pantomo
