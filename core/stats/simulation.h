#pragma once

#include "core/base/progress.h"
#include "core/stats/plan.h"

namespace pantomo {

struct Accuracy {
    double sensitivity = 0;
    double specificity = 0;
};

/// An imagined study. The defaults have the conditions paper's size, and about its MCCs and kappas.
struct SimulatedDesign {
    int cases = 78;
    int conditions = 13;
    int modelConditions = 13; ///< the first so many are assessed by the model; 0 for no model
    int experts = 5;
    int students = 5;
    double prevalence = 0.1;
    Accuracy expert{0.76, 0.965};
    Accuracy student{0.66, 0.955};
    Accuracy model{0.66, 0.955};
    double readerSpread = 0.3; ///< standard deviation of people's log odds of being right
};

/// Readers err independently, given a hidden truth, which the labels show with some errors of their own.
Ratings simulateRatings(const SimulatedDesign& design, std::uint64_t seed);

/// Median half-widths of the 95% intervals that a study of this design can expect. Empty where undefined.
struct ExpectedPrecision {
    std::optional<double> conditionMcc; ///< one reader on one condition
    std::optional<double> readerMean;
    std::optional<double> groupMean;
    std::optional<double> kappa;
    std::optional<double> primaryDifference;
    std::optional<double> chanceOfNonInferiority; ///< the share of the simulated studies that showed it
    double assumedDifference = 0;                 ///< the true primary difference in the simulation
    bool isSingleCondition = false;               ///< the primary comparison was simulated by estimatePower()
};

/// Simulates and analyses 40 studies, in which the two groups of the primary comparison are equally accurate.
ExpectedPrecision expectPrecision(SimulatedDesign design, AnalysisPlan plan, const Progress& progress = noProgress);

} // namespace pantomo
