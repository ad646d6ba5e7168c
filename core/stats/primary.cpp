#include "core/stats/primary.h"

namespace pantomo {

std::optional<PrimaryResult> estimatePrimary(const Ratings& ratings, const AnalysisPlan& plan,
                                             const Scoreboard& board) {
    const PrimaryComparison& primary = plan.primary.value();
    const auto difference = board.difference(primary.first, primary.second, primary.firstName, primary.secondName);
    if (!difference)
        return std::nullopt;
    if (!primary.usesObuchowskiRockette())
        return PrimaryResult{*difference};
    const MrmcComparison comparison =
        MrmcAnalysis(ratings, plan, primary.standard, primary.metric).compare(difference->first, difference->second);
    return PrimaryResult{{comparison.first, comparison.second, comparison.conditions, comparison.firstMean.value,
                          comparison.secondMean.value, static_cast<const Estimate&>(comparison.difference)},
                         comparison.difference.test};
}

ClaimVerdict testNonInferiority(const Estimate& difference, double margin) {
    if (!difference.interval)
        return ClaimVerdict::Undecided;
    if (difference.interval->low > -margin)
        return margin == 0 ? ClaimVerdict::Superior : ClaimVerdict::NonInferior;
    return difference.interval->high < -margin ? ClaimVerdict::Inferior : ClaimVerdict::Inconclusive;
}

} // namespace pantomo
