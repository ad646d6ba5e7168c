#include "core/stats/ordinal.h"

#include "core/stats/reliability.h"

#include <algorithm>
#include <numeric>

namespace pantomo {
namespace {

constexpr std::size_t gradeCount = Ratings::maxGrade + 1;

/// With quadratic weights, kappa is 2 cov(x, y) / (var(x) + var(y) + (mean(x) - mean(y))^2). Empty if the two raters
/// graded no case in common.
std::optional<Samples> sampleWeightedKappa(const Ratings& ratings, std::size_t first, std::size_t second,
                                           std::size_t condition, const Resampling& resampling) {
    const std::span<const std::int8_t> firstGrades = ratings.getGrades(first, condition);
    const std::span<const std::int8_t> secondGrades = ratings.getGrades(second, condition);
    const SharedCases shared(ratings, first, second);
    std::map<std::pair<std::int8_t, std::int8_t>, std::vector<std::size_t>> cells;
    for (const std::size_t item : shared.getSubset().value_or(ratings.getCaseIndices(first)))
        if (firstGrades[item] >= 0 && secondGrades[item] >= 0)
            cells[{firstGrades[item], secondGrades[item]}].push_back(item);
    if (cells.empty())
        return std::nullopt;

    struct Moments {
        double count, sumX, sumY, sumOfSquares, sumOfProducts;
    };
    std::vector<Moments> moments(resampling.size());
    for (const auto& [grades, items] : cells) {
        const auto [x, y] = std::pair<double, double>(grades);
        const std::vector<std::int32_t> counts = resampling.count(items);
        for (std::size_t sample = 0; sample < moments.size(); ++sample) {
            Moments& sums = moments[sample];
            const double n = counts[sample];
            sums = {sums.count + n, sums.sumX + n * x, sums.sumY + n * y, sums.sumOfSquares + n * (x * x + y * y),
                    sums.sumOfProducts + n * x * y};
        }
    }
    Samples kappa(moments.size());
    std::ranges::transform(moments, kappa.begin(), [](const Moments& m) {
        return 2 * (m.count * m.sumOfProducts - m.sumX * m.sumY) / (m.count * m.sumOfSquares - 2 * m.sumX * m.sumY);
    });
    return kappa;
}

std::optional<double> computeOrdinalAlpha(const Ratings& ratings, const std::vector<std::size_t>& raters,
                                          std::size_t condition) {
    std::vector<std::array<std::uint8_t, gradeCount>> histograms(ratings.cases().size());
    for (const std::size_t rater : raters)
        for (const std::size_t item : ratings.getCaseIndices(rater))
            if (const std::int8_t grade = ratings.getGrades(rater, condition)[item]; grade >= 0)
                ++histograms[item][static_cast<std::uint8_t>(grade)];
    std::erase_if(histograms, [](const auto& counts) { return std::reduce(counts.begin(), counts.end(), 0) < 2; });
    std::array<double, gradeCount> totals{};
    for (const auto& counts : histograms)
        std::ranges::transform(totals, counts, totals.begin(), std::plus());
    // The ordinal metric is the squared difference of mid-ranks.
    std::array<double, gradeCount> midRanks{};
    double valueCount = 0;
    for (std::size_t grade = 0; grade < gradeCount; ++grade) {
        midRanks[grade] = valueCount + totals[grade] / 2;
        valueCount += totals[grade];
    }
    const auto getDisagreement = [&](const auto& counts) {
        double count = 0;
        double sum = 0;
        double sumOfSquares = 0;
        for (std::size_t grade = 0; grade < gradeCount; ++grade) {
            count += counts[grade];
            sum += counts[grade] * midRanks[grade];
            sumOfSquares += counts[grade] * midRanks[grade] * midRanks[grade];
        }
        return (count * sumOfSquares - sum * sum) / (count - 1);
    };
    double observed = 0;
    for (const auto& counts : histograms)
        observed += getDisagreement(counts);
    return ifDefined(1 - observed / getDisagreement(totals));
}

} // namespace

std::optional<OrdinalAgreement> measureOrdinalAgreement(const Ratings& ratings, const AnalysisPlan& plan,
                                                        std::size_t condition, const Resampling& resampling) {
    const auto keepGraders = [&](std::vector<std::size_t> raters) {
        std::erase_if(raters, [&](std::size_t rater) { return ratings.getGrades(rater, condition).empty(); });
        return raters;
    };
    std::vector<std::size_t> graders;
    for (const Group group : {Group::Expert, Group::Student, Group::Model})
        graders.append_range(keepGraders(ratings.members(group)));
    if (graders.empty())
        return std::nullopt;
    const std::vector<std::size_t> experts = keepGraders(ratings.getBaselineMembers(Group::Expert));
    const std::vector<std::size_t> members = keepGraders(ratings.getBaselineMembers(plan.kappaGroup));

    OrdinalAgreement result;
    SampleMean groupMean(resampling.size());
    Samples weights(resampling.size());
    Gap groupGap = Gap::NoPairs;
    for (auto first = members.begin(); first != members.end(); ++first) {
        for (auto second = first + 1; second != members.end(); ++second) {
            if (const auto kappa = sampleWeightedKappa(ratings, *first, *second, condition, resampling)) {
                groupGap = Gap::OneCategory;
                result.pairCount += std::isnan(kappa->front()) ? 0 : 1;
                std::ranges::transform(resampling.raterWeights(*first), resampling.raterWeights(*second),
                                       weights.begin(), std::multiplies());
                groupMean.add(*kappa, weights);
            }
        }
    }
    result.weightedKappa = estimateFrom(groupMean.result(), groupGap);
    result.ordinalAlpha = computeOrdinalAlpha(ratings, members, condition);
    for (const std::size_t rater : graders) {
        SampleMean mean(resampling.size());
        Gap gap = Gap::NoPairs;
        for (const std::size_t expert : experts) {
            if (ratings.raters()[expert].name == ratings.raters()[rater].name)
                continue;
            if (const auto kappa = sampleWeightedKappa(ratings, rater, expert, condition, resampling)) {
                gap = Gap::OneCategory;
                mean.add(*kappa);
            }
        }
        result.readers.push_back({rater, estimateFrom(mean.result(), gap)});
    }
    return result;
}

} // namespace pantomo
