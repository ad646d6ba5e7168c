#pragma once

#include "core/stats/confusion.h"
#include "core/stats/estimate.h"

#include <nlohmann/json_fwd.hpp>
#include <vector>

namespace pantomo::ml {

struct ScoredTooth {
    double logit = 0;
    bool positive = false;
    std::size_t image = 0;
};

/// Turns a network's logit into a probability, and says from which probability a tooth is called positive.
struct Calibration {
    double slope = 1;
    double intercept = 0;
    double threshold = 0.5;

    double probability(double logit) const;
};

/// Platt's logistic fit. The threshold gives the best MCC that the fitted probabilities expect, which varies far less
/// between small samples than the best observed one. With only one class, nothing is changed.
Calibration calibrate(std::vector<ScoredTooth> teeth);

struct Performance {
    Confusion table;
    /// The 95% interval of its MCC, from 2,000 resamples of the images.
    Interval mcc{undefined, undefined};
};

Performance performance(const Calibration& calibration, const std::vector<ScoredTooth>& teeth);

/// Adds to a condition's entry in a manifest the calibration from `teeth` and the figures on `tested`. A condition
/// with a "least_mcc" is withheld unless its whole interval lies above that.
void recordCalibration(nlohmann::json& condition, const std::vector<ScoredTooth>& teeth,
                       const std::vector<ScoredTooth>& tested);

} // namespace pantomo::ml
