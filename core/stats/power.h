#pragma once

#include "core/base/progress.h"
#include "core/stats/plan.h"

namespace pantomo {

/// A planned multi-reader multi-case study of one condition, with an exact reference standard.
struct MrmcDesign {
    int readerCount = 6; ///< in each cohort of people
    int caseCount = 100;
    int casesPerPatient = 1;
    double prevalence = 0.3;
    double baseline = 0.8; ///< the second cohort's true value of the primary metric
    double difference = 0; ///< the first cohort's true value less the second's
    /// Of the reader and the reader-by-arm effects, each, on a latent scale where the case variance is 1.
    double readerVariance = 0.011;
};

/// Throws Error for a size or a value outside its range.
void validate(const MrmcDesign& design, Metric metric);

/// Ratings of the two cohorts of `primary` from Roe and Metz's binormal model, with the truth as labels. Cases of one
/// patient share half of the case effect's variance.
Ratings simulateMrmcRatings(const MrmcDesign& design, const PrimaryComparison& primary, std::uint64_t seed);

/// Fractions of the simulated studies.
struct PowerEstimate {
    double power = 0;         ///< that showed the primary claim: non-inferiority, or superiority for a margin of 0
    double rejectionRate = 0; ///< with a two-sided p below 0.05: the type I error if the true difference is 0
    double coverage = 0;      ///< whose 95% interval contains the true difference
    std::optional<double> medianHalfWidth;
};

/// Analyses `studyCount` simulated studies by Obuchowski and Rockette's method. `plan` must have a primary comparison.
PowerEstimate estimatePower(const MrmcDesign& design, const AnalysisPlan& plan, int studyCount,
                            const Progress& progress = noProgress);

} // namespace pantomo
