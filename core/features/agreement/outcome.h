#pragma once

#include "core/features/agreement/results.h"

namespace pantomo {

/// Undecided while reading goes on, with too few patients, and without an interval.
ClaimVerdict getVerdict(const Results& results, const std::optional<PrimaryResult>& primary);
std::string describe(ClaimVerdict verdict);

/// The answer to the study's primary question.
struct Outcome {
    ClaimVerdict verdict = ClaimVerdict::Undecided;
    std::string headline; ///< one short sentence
    std::string detail;   ///< the estimate, its interval and its basis

    std::string getText() const { return detail.empty() ? headline : headline + ' ' + detail; }
};

/// Without a primary comparison, the headline states the first paired difference, or else the agreement.
Outcome describeOutcome(const Results& results);
/// Warnings if another set of readers, or the other kind of interval, gives another verdict. Empty before
/// Results::runChecks().
std::vector<std::string> listVerdictCaveats(const Results& results);

/// The number of cases times conditions at each stage from the sample to the reference standard.
struct ReferenceCounts {
    int total = 0;
    int withoutQuorum = 0; ///< or, against labels, without a label
    int resolvedTies = 0;
    int unresolvedTies = 0;
    int positives = 0;
    int negatives = 0;
};

ReferenceCounts countReferenceCases(const Results& results, Standard standard);

} // namespace pantomo
