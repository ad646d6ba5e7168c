#include "core/stats/mrmc.h"

#include <algorithm>
#include <numeric>

namespace pantomo {

MrmcAnalysis::MrmcAnalysis(const Ratings& ratings, const AnalysisPlan& plan, Standard standard, Metric metric)
    : ratings_(ratings), metric_(metric), effect_(plan.readers),
      conditionCount_(metric == Metric::Seconds ? 1 : ratings.conditions().size()),
      jackknives_(ratings.raters().size(), std::vector<Jackknife>(conditionCount_)) {
    const CaseClusters clusters(ratings);
    std::vector<std::size_t> raters;
    for (const Group group : {Group::Expert, Group::Student, Group::Model})
        raters.append_range(ratings.members(group));
    for (std::size_t condition = 0; condition < conditionCount_; ++condition) {
        const auto cases = metric == Metric::Seconds ? std::vector<std::vector<ReferencedCase>>(raters.size())
                                                     : listReferencedCases(ratings, plan, standard, condition, raters);
        for (std::size_t index = 0; index < raters.size(); ++index)
            jackknives_[raters[index]][condition] =
                computeJackknife(ratings, clusters, metric, raters[index], condition, cases[index]);
    }
}

void MrmcAnalysis::comparePaired(MrmcComparison& result, const std::vector<std::pair<std::size_t, std::size_t>>& pairs,
                                 const std::vector<std::size_t>& conditions) const {
    std::array<std::vector<Jackknife>, 3> readers; // first, second and their difference
    for (const auto& [one, other] : pairs) {
        std::array<std::vector<Jackknife>, 3> terms;
        for (const std::size_t condition : conditions) {
            const Jackknife& first = jackknives_[one][condition];
            const Jackknife& second = jackknives_[other][condition];
            if (!first.isDefined() || !second.isDefined())
                continue;
            terms[0].push_back(first);
            terms[1].push_back(second);
            terms[2].push_back(subtractJackknife(first, second));
            if (!std::ranges::contains(result.conditions, condition))
                result.conditions.push_back(condition);
        }
        for (std::size_t index = 0; !terms[0].empty() && index < terms.size(); ++index)
            readers[index].push_back(averageJackknives(terms[index]));
    }
    std::ranges::sort(result.conditions);
    result.readerCount = isPerson(result.first.group) || isPerson(result.second.group) ? readers[0].size() : 0;
    result.firstMean = estimateReaderMean(readers[0], isPerson(result.first.group) ? effect_ : ReaderEffect::Fixed);
    result.secondMean = estimateReaderMean(readers[1], isPerson(result.second.group) ? effect_ : ReaderEffect::Fixed);
    result.difference = estimateReaderMean(readers[2], effect_);
}

void MrmcAnalysis::compareNested(MrmcComparison& result, const std::vector<std::size_t>& conditions) const {
    for (const std::size_t condition : conditions) {
        const auto isScoredOn = [&](std::size_t rater) { return jackknives_[rater][condition].isDefined(); };
        if (std::ranges::any_of(result.first.raters, isScoredOn) &&
            std::ranges::any_of(result.second.raters, isScoredOn))
            result.conditions.push_back(condition);
    }
    const auto averageConditions = [&](const Cohort& cohort, const Cohort& other) {
        std::vector<Jackknife> readers;
        for (const std::size_t rater : cohort.raters) {
            if (std::ranges::contains(other.raters, rater)) // reads in no arm
                continue;
            std::vector<Jackknife> terms;
            terms.reserve(result.conditions.size());
            for (const std::size_t condition : result.conditions)
                terms.push_back(jackknives_[rater][condition]);
            if (Jackknife mean = averageJackknives(terms); mean.isDefined())
                readers.push_back(std::move(mean));
        }
        return readers;
    };
    const std::vector<Jackknife> first = averageConditions(result.first, result.second);
    const std::vector<Jackknife> second = averageConditions(result.second, result.first);
    result.readerCount = first.size() + second.size();
    result.firstMean = estimateReaderMean(first, effect_);
    result.secondMean = estimateReaderMean(second, effect_);
    result.difference = estimateNestedDifference(first, second, effect_);
}

MrmcComparison MrmcAnalysis::compare(const Cohort& first, const Cohort& second,
                                     std::optional<std::size_t> condition) const {
    std::vector<std::size_t> conditions(condition ? 1 : conditionCount_);
    std::ranges::iota(conditions, condition.value_or(0));
    std::vector<std::pair<std::size_t, std::size_t>> pairs = matchReaders(ratings_, first, second);
    // A cohort of one, such as a model, is a constant of the comparison and is paired with each reader of the other.
    if (pairs.empty() && (first.raters.size() == 1 || second.raters.size() == 1))
        for (const std::size_t one : first.raters)
            for (const std::size_t other : second.raters)
                pairs.emplace_back(one, other);
    MrmcComparison result{first, second, metric_, condition};
    if (pairs.empty())
        compareNested(result, conditions);
    else
        comparePaired(result, pairs, conditions);
    if (metric_ != Metric::Seconds) // a t interval can exceed the range of a bounded metric
        for (MrmcEstimate* mean : {&result.firstMean, &result.secondMean})
            if (auto& interval = mean->interval)
                interval = {std::max(interval->low, metric_ == Metric::Mcc ? -1.0 : 0.0),
                            std::min(interval->high, 1.0)};
    return result;
}

} // namespace pantomo
