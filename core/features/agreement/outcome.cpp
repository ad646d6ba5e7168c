#include "core/features/agreement/outcome.h"

#include "core/base/ids.h"
#include "core/formats/documents/table.h"
#include "core/stats/patients.h"

namespace pantomo {
namespace {

std::string describeEstimate(const Results& results, const Difference& difference, Metric metric, Standard standard) {
    const Estimate& estimate = difference.difference;
    const std::string value = estimate.interval
                                  ? message("%1 (95% CI %2 to %3)", figureText(estimate.value),
                                            formatLimit(estimate.interval->low), formatLimit(estimate.interval->high))
                                  : figureText(estimate.value);
    return message("%1: %2 versus %3, a difference of %4, against %5 on %6 of %7 conditions.", describe(metric),
                   figureText(difference.firstMean), figureText(difference.secondMean), value, describe(standard),
                   difference.conditions.size(), results.ratings.conditions().size());
}

Outcome describeWithoutPrimary(const Results& results) {
    const Scoreboard& board = results.figures.against(results.mainStandard);
    const std::string disclaimer = message("The protocol names no primary comparison.");
    for (const MrmcComparison& comparison : results.mrmc) {
        if (comparison.metric != Metric::Auc || comparison.condition || !isPerson(comparison.first.group) ||
            comparison.first.group != comparison.second.group)
            continue;
        const Difference difference{comparison.first,
                                    comparison.second,
                                    comparison.conditions,
                                    comparison.firstMean.value,
                                    comparison.secondMean.value,
                                    static_cast<const Estimate&>(comparison.difference)};
        return {ClaimVerdict::Undecided, results.getDifferenceTitle(comparison.first, comparison.second) + '.',
                describeEstimate(results, difference, Metric::Auc, results.getRocStandard()) + ' ' + disclaimer};
    }
    for (const Difference& difference : board.differences)
        if (difference.difference.value)
            return {ClaimVerdict::Undecided, results.getDifferenceTitle(difference.first, difference.second) + '.',
                    describeEstimate(results, difference, Metric::Mcc, results.mainStandard) + ' ' + disclaimer};
    for (const GroupScores& cohort : board.groups)
        if (cohort.mean.value)
            return {ClaimVerdict::Undecided,
                    message("%1: mean MCC %2.", results.getCohortTitle(cohort), figureText(cohort.mean)), disclaimer};
    return {ClaimVerdict::Undecided, message("Nothing can be scored yet."), disclaimer};
}

std::string describeVerdict(const Results& results, ClaimVerdict verdict, const PrimaryResult& result, double margin) {
    const std::string first = results.getCohortTitle(result.first);
    const std::string second = results.getCohortTitle(result.second);
    switch (verdict) {
    case ClaimVerdict::Superior:
        return message("%1: superior to %2.", first, second);
    case ClaimVerdict::NonInferior:
        return message("%1: non-inferior to %2 at the margin of %3.", first, second, margin);
    case ClaimVerdict::Inferior:
        return margin == 0 ? message("%1: inferior to %2.", first, second)
                           : message("%1: inferior to %2 by more than the margin of %3.", first, second, margin);
    case ClaimVerdict::Inconclusive:
        return margin == 0 ? message("%1 versus %2: no significant difference.", first, second)
                           : message("%1 versus %2: inconclusive at the margin of %3.", first, second, margin);
    case ClaimVerdict::Undecided:
        break;
    }
    return results.isProvisional() ? message("%1 versus %2: no verdict until reading is complete.", first, second)
                                   : message("%1 versus %2: no verdict.", first, second);
}

/// The Obuchowski-Rockette estimate of a primary comparison that the bootstrap interval decides.
std::optional<PrimaryResult> findAlternativeEstimate(const Results& results) {
    const std::optional<PrimaryComparison>& plan = results.protocol.plan.primary;
    if (!results.primary || !plan || plan->usesObuchowskiRockette() || plan->standard != results.getRocStandard())
        return std::nullopt;
    PrimaryResult alternative = *results.primary;
    for (const MrmcComparison& comparison : results.mrmc) {
        if (comparison.metric != plan->metric || comparison.condition || !comparison.difference.interval ||
            std::minmax(comparison.first.raters, comparison.second.raters) !=
                std::minmax(alternative.first.raters, alternative.second.raters))
            continue;
        const Estimate& estimate = comparison.difference;
        alternative.difference = comparison.first.raters == alternative.first.raters ? estimate : negate(estimate);
        return alternative;
    }
    return std::nullopt;
}

} // namespace

std::vector<std::string> listVerdictCaveats(const Results& results) {
    const ClaimVerdict verdict = getVerdict(results, results.primary);
    std::vector<std::string> caveats;
    if (verdict == ClaimVerdict::Undecided)
        return caveats;
    if (std::ranges::any_of(results.readerSets,
                            [&](const ReaderSetResult& set) { return getVerdict(results, set.primary) != verdict; }))
        caveats.push_back(message("The verdict depends on which readers are included"));
    if (const auto alternative = findAlternativeEstimate(results);
        alternative && getVerdict(results, alternative) != verdict)
        caveats.push_back(message("The verdict depends on the interval's method"));
    return caveats;
}

ClaimVerdict getVerdict(const Results& results, const std::optional<PrimaryResult>& primary) {
    if (!primary || !results.protocol.plan.primary || results.isProvisional() ||
        countPatients(results.ratings) < enoughPatients)
        return ClaimVerdict::Undecided;
    return testNonInferiority(primary->difference, results.protocol.plan.primary->margin);
}

std::string describe(ClaimVerdict verdict) {
    return idOf(verdict, {message("no verdict"), message("inconclusive"), message("non-inferior"), message("inferior"),
                          message("superior")});
}

Outcome describeOutcome(const Results& results) {
    if (!results.protocol.plan.primary)
        return describeWithoutPrimary(results);
    const PrimaryComparison& plan = *results.protocol.plan.primary;
    if (results.isPrimaryPending)
        return {ClaimVerdict::Undecided, message("Computing the primary comparison…")};
    if (!results.primary) {
        std::vector<std::string> titles;
        for (const Cohort& cohort : results.figures.against(Standard::Majority).groups)
            titles.push_back(results.getCohortTitle(cohort));
        return {
            ClaimVerdict::Undecided, message("The primary comparison cannot be made."),
            message("It needs its reference standard and two of these, with a model named if there are several: %1.",
                    joined(titles))};
    }
    const PrimaryResult& result = *results.primary;
    if (!result.difference.value)
        return {ClaimVerdict::Undecided, message("%1: no condition has been scored for both.",
                                                 results.getDifferenceTitle(result.first, result.second))};
    Outcome outcome{getVerdict(results, results.primary)};
    outcome.headline = describeVerdict(results, outcome.verdict, result, plan.margin);
    outcome.detail = describeEstimate(results, result, plan.metric, plan.standard);
    if (result.test)
        outcome.detail += ' ' + message("Obuchowski-Rockette test of no difference: p %1.",
                                        (result.test->pValue < 0.001 ? "" : "= ") + formatPValue(result.test->pValue));
    if (const auto alternative = findAlternativeEstimate(results);
        alternative && getVerdict(results, alternative) != outcome.verdict)
        outcome.detail +=
            ' ' + message("By the Obuchowski-Rockette method: %1, %2.", figureText(alternative->difference),
                          describe(getVerdict(results, alternative)));
    for (const ReaderSetResult& set : results.readerSets) {
        if (set.kind == ReaderSetResult::Kind::AsAnalysed || !set.primary || !set.primary->difference.value)
            continue;
        const std::string estimate = figureText(set.primary->difference);
        const std::string verdict = describe(getVerdict(results, set.primary));
        outcome.detail += ' ' + (set.kind == ReaderSetResult::Kind::WithExcluded
                                     ? message("With the excluded readers: %1, %2.", estimate, verdict)
                                     : message("Without the flagged readers: %1, %2.", estimate, verdict));
    }
    return outcome;
}

ReferenceCounts countReferenceCases(const Results& results, Standard standard) {
    const Ratings& ratings = results.ratings;
    ReferenceCounts counts;
    for (std::size_t condition = 0; condition < ratings.conditions().size(); ++condition) {
        const Reference reference = standard == Standard::Labels
                                        ? getLabelReference(ratings, condition)
                                        : Panel(ratings, results.protocol.plan, condition).majority();
        for (std::size_t item = 0; item < reference.answers.size(); ++item) {
            const Answer answer = reference.answers[item];
            const bool isTied = reference.tied[item] != 0;
            ++counts.total;
            counts.resolvedTies += isTied && isDecided(answer) ? 1 : 0;
            if (isDecided(answer))
                ++(answer == Answer::Present ? counts.positives : counts.negatives);
            else
                ++(isTied ? counts.unresolvedTies : counts.withoutQuorum);
        }
    }
    return counts;
}

} // namespace pantomo
