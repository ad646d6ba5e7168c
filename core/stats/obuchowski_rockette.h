#pragma once

#include "core/stats/jackknife.h"

namespace pantomo {

/// The sampling distribution of a multi-reader multi-case estimate: Student's t about its value.
struct MrmcTest {
    double standardError = 0;
    double degreesOfFreedom = 0; ///< Hillis's; infinite for fixed readers
    /// (value / standardError)^2: an F statistic with 1 numerator degree of freedom, or chi-square for fixed readers.
    double fStatistic = 0;
    double pValue = 0;                           ///< two-sided, against a value of 0
    ReaderEffect readers = ReaderEffect::Random; ///< Fixed also where there is only one reader
};

/// Without a test, `gap` says why the value or its variance is undefined.
struct MrmcEstimate : Estimate {
    std::optional<MrmcTest> test;
};

/// The mean over `readers`, by Obuchowski and Rockette's model with jackknife covariances. Given each reader's
/// difference between two arms, this is their two-treatment test. All of `readers` must be defined.
MrmcEstimate estimateReaderMean(std::span<const Jackknife> readers, ReaderEffect effect);

/// The difference between the means of two independent sets of readers who read the same cases, with Satterthwaite's
/// degrees of freedom.
MrmcEstimate estimateNestedDifference(std::span<const Jackknife> first, std::span<const Jackknife> second,
                                      ReaderEffect effect);

} // namespace pantomo
