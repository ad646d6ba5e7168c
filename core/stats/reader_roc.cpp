#include "core/stats/reader_roc.h"

#include <algorithm>

namespace pantomo {
namespace {

/// Consecutive cases in score order: either one tied score, or a run of one class.
struct ScoreRun {
    std::vector<std::size_t> positives;
    std::vector<std::size_t> negatives;
};

std::vector<ScoreRun> findScoreRuns(std::span<const ScoredCase> cases) {
    std::vector<ScoreRun> runs;
    while (!cases.empty()) {
        const auto end = std::ranges::upper_bound(cases, cases.front().score, {}, &ScoredCase::score);
        const std::span ties(cases.begin(), end);
        const auto positiveCount = std::ranges::count(ties, true, &ScoredCase::isPositive);
        const bool continuesRun =
            !runs.empty() && ((positiveCount == 0 && runs.back().positives.empty()) ||
                              (positiveCount == std::ssize(ties) && runs.back().negatives.empty()));
        if (!continuesRun)
            runs.emplace_back();
        for (const ScoredCase& scored : ties)
            (scored.isPositive ? runs.back().positives : runs.back().negatives).push_back(scored.item);
        cases = cases.subspan(ties.size());
    }
    return runs;
}

Samples sampleAuc(const std::vector<ScoreRun>& runs, const Resampling& resampling) {
    Samples pairs(resampling.size());
    Samples positiveTotals(resampling.size());
    Samples negativeTotals(resampling.size());
    for (const ScoreRun& run : runs) {
        const std::vector<std::int32_t> positives = resampling.count(run.positives);
        const std::vector<std::int32_t> negatives = resampling.count(run.negatives);
        for (std::size_t sample = 0; sample < pairs.size(); ++sample) {
            pairs[sample] += positives[sample] * (negativeTotals[sample] + 0.5 * negatives[sample]);
            positiveTotals[sample] += positives[sample];
            negativeTotals[sample] += negatives[sample];
        }
    }
    for (std::size_t sample = 0; sample < pairs.size(); ++sample)
        pairs[sample] /= positiveTotals[sample] * negativeTotals[sample];
    return pairs;
}

/// Both classes must occur.
std::vector<RocPoint> traceCurve(const std::vector<ScoreRun>& runs) {
    std::vector<RocPoint> points(1);
    for (auto run = runs.rbegin(); run != runs.rend(); ++run)
        points.push_back({points.back().falsePositiveRate + static_cast<double>(run->negatives.size()),
                          points.back().sensitivity + static_cast<double>(run->positives.size())});
    const RocPoint totals = points.back();
    for (RocPoint& point : points)
        point = {point.falsePositiveRate / totals.falsePositiveRate, point.sensitivity / totals.sensitivity};
    return points;
}

} // namespace

std::vector<ScoredCase> listScoredCases(const Ratings& ratings, std::size_t rater, std::size_t condition,
                                        std::span<const ReferencedCase> cases) {
    std::vector<ScoredCase> scored;
    if (ratings.hasScores(rater, condition))
        for (const ReferencedCase& referenced : cases)
            if (const double score = ratings.getScore(rater, condition, referenced.item); !std::isnan(score))
                scored.push_back({referenced, score});
    std::ranges::sort(scored, {}, &ScoredCase::score);
    return scored;
}

ConditionRoc analyseRoc(const Ratings& ratings, const AnalysisPlan& plan, Standard standard, std::size_t condition,
                        const Resampling& resampling) {
    std::vector<std::size_t> raters;
    for (const Group group : {Group::Expert, Group::Student, Group::Model})
        raters.append_range(ratings.members(group));
    std::erase_if(raters, [&](std::size_t rater) { return !ratings.hasScores(rater, condition); });
    const auto cases = listReferencedCases(ratings, plan, standard, condition, raters);

    ConditionRoc result;
    std::vector<Samples> samples;
    for (std::size_t index = 0; index < raters.size(); ++index) {
        const std::vector<ScoreRun> runs =
            findScoreRuns(listScoredCases(ratings, raters[index], condition, cases[index]));
        const Estimate auc = estimateFrom(samples.emplace_back(sampleAuc(runs, resampling)),
                                          runs.empty() ? Gap::NoReference : Gap::OneClass);
        result.readers.push_back({raters[index], auc, auc.value ? traceCurve(runs) : std::vector<RocPoint>()});
    }
    const auto averageAuc = [&](const auto& isIncluded) {
        SampleMean mean(resampling.size());
        Gap gap = Gap::NoScores;
        for (std::size_t index = 0; index < raters.size(); ++index) {
            if (isIncluded(raters[index])) {
                mean.add(samples[index], resampling.raterWeights(raters[index]));
                gap = result.readers[index].auc.gap;
            }
        }
        return estimateFrom(mean.result(), gap);
    };
    for (const Cohort& cohort : listCohorts(ratings))
        result.cohortAucs.push_back(
            averageAuc([&](auto rater) { return std::ranges::contains(cohort.raters, rater); }));
    for (const std::string& arm : ratings.getArms())
        result.armAucs.push_back(averageAuc([&](std::size_t rater) {
            const Rater& reader = ratings.raters()[rater];
            return isPerson(reader.group) && (reader.arm.empty() || reader.arm == arm);
        }));
    return result;
}

} // namespace pantomo
