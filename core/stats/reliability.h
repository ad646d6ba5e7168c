#pragma once

#include "core/stats/resampling.h"

namespace pantomo {

/// How well the members of one group agree with each other on one condition.
struct Reliability {
    int cases = 0; ///< with two answers or more
    Estimate fleissKappa;
    Estimate gwetAc1;
    std::optional<double> krippendorffAlpha;
    std::optional<double> observedAgreement;
    std::optional<double> positiveAgreement; ///< the chance that a second reader says present when one does
    std::optional<double> negativeAgreement;
    Estimate fixedReaderKappa; ///< Fleiss' kappa with an interval that resamples only patients
};

/// Handles unequal numbers of answers as Gwet does. The intervals resample readers as well as patients; a reader who
/// is drawn twice is never paired with themselves, which would inflate the agreement.
Reliability measureReliability(const Ratings& ratings, Group group, std::size_t condition,
                               const Resampling& resampling);

/// Cohen's kappa of two raters, or of one rater's two readings, with the answers to all conditions pooled.
struct PairAgreement {
    std::size_t first = 0;
    std::size_t second = 0;
    Confusion table;
    Estimate kappa;
};

/// The cases to visit for a statistic of two raters.
struct SharedCases {
    SharedCases(const Ratings& ratings, std::size_t first, std::size_t second);

    bool isEmpty() const { return isSparse && items.empty(); }
    CaseSubset getSubset() const { return isSparse ? CaseSubset(items) : std::nullopt; }

    bool isSparse = false;
    std::vector<std::size_t> items; ///< only if isSparse
};

/// Empty if the two have decided no case in common.
std::optional<PairAgreement> betweenRaters(const Ratings& ratings, std::size_t first, std::size_t second,
                                           const Resampling& resampling);
PairAgreement withinRater(const Ratings& ratings, std::size_t rater, const Resampling& resampling);

} // namespace pantomo
