#pragma once

#include "core/stats/ratings.h"

namespace pantomo {

/// What the experts' answers to one condition imply if each errs independently, at rates of their own.
struct LatentTruth {
    double prevalence = 0;
    /// In the order of Ratings::getBaselineMembers(); empty for one who has not answered.
    std::vector<std::optional<double>> sensitivity;
    std::vector<std::optional<double>> specificity;
    std::vector<double> probability; ///< that the condition is present, for each case
};

/// Dawid and Skene's maximum-likelihood estimate, by EM from the shares of the votes. Empty when the model cannot be
/// identified: fewer than three experts have answered, or they used one category.
std::optional<LatentTruth> dawidSkene(const Ratings& ratings, std::size_t condition);

} // namespace pantomo
