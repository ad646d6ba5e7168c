#pragma once

#include "core/stats/mrmc.h"
#include "core/stats/scoreboard.h"

namespace pantomo {

enum class ClaimVerdict { Undecided, Inconclusive, NonInferior, Inferior, Superior };

/// The estimate of the primary comparison, by whichever method it uses.
struct PrimaryResult : Difference {
    std::optional<MrmcTest> test; ///< only from Obuchowski and Rockette's method
};

/// `plan` must have a primary comparison, and `board` must be for its standard. Empty if a cohort does not exist.
std::optional<PrimaryResult> estimatePrimary(const Ratings& ratings, const AnalysisPlan& plan, const Scoreboard& board);

/// By the position of the 95% interval against minus `margin`. With a margin of 0, an interval above it is Superior.
ClaimVerdict testNonInferiority(const Estimate& difference, double margin);

} // namespace pantomo
