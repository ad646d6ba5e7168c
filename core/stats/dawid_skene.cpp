#include "core/stats/dawid_skene.h"

#include "core/stats/confusion.h"
#include "core/stats/reference.h"

#include <algorithm>

namespace pantomo {
namespace {

constexpr int maxIterationCount = 1000;
constexpr double convergenceTolerance = 1e-8;
/// Likelihood ratios lie between 1e-9 and 1e9, so a product of this many cannot overflow.
constexpr std::size_t maxProductLength = 30;

/// A rate of exactly 0 or 1 could never be left again, and has no logarithm.
double interior(std::optional<double> rate) {
    return std::clamp(rate.value_or(0.5), 1e-9, 1 - 1e-9);
}

/// Expectation-maximisation over answer patterns. An iteration costs one pass over the patterns' votes.
class LatentClassFit {
public:
    LatentClassFit(const std::vector<AnswerPattern>& patterns, std::size_t expertCount)
        : caseTotals_(2 * expertCount), positiveTotals_(2 * expertCount), likelihoodRatios_(2 * expertCount) {
        for (const AnswerPattern& pattern : patterns) {
            const auto presentCount = std::ranges::count_if(pattern.votes, [](int vote) { return vote % 2 == 1; });
            const Row row{pattern.votes.size(), static_cast<double>(pattern.items.size()),
                          static_cast<double>(presentCount) / static_cast<double>(pattern.votes.size())};
            rows_.push_back(row);
            votes_.append_range(pattern.votes);
            caseCount_ += row.caseCount;
            positiveCount_ += row.caseCount * row.probability;
            for (const std::uint16_t vote : pattern.votes) {
                caseTotals_[vote] += row.caseCount;
                positiveTotals_[vote] += row.caseCount * row.probability;
            }
        }
    }

    bool isIdentifiable() const {
        int expertCount = 0;
        for (std::size_t vote = 0; vote < caseTotals_.size(); vote += 2)
            expertCount += caseTotals_[vote] + caseTotals_[vote + 1] > 0 ? 1 : 0;
        return expertCount >= 3 && positiveCount_ > 0 && positiveCount_ < caseCount_;
    }
    double getProbability(std::size_t pattern) const { return rows_[pattern].probability; }

    void maximiseRates(LatentTruth& truth) {
        truth.prevalence = interior(positiveCount_ / caseCount_);
        for (std::size_t expert = 0; expert < truth.sensitivity.size(); ++expert) {
            const std::size_t no = 2 * expert;
            const std::size_t yes = no + 1;
            const Confusion table{positiveTotals_[yes], std::max(0.0, caseTotals_[yes] - positiveTotals_[yes]),
                                  positiveTotals_[no], std::max(0.0, caseTotals_[no] - positiveTotals_[no])};
            const double sensitivity = interior(truth.sensitivity[expert] = table.sensitivity());
            const double specificity = interior(truth.specificity[expert] = table.specificity());
            likelihoodRatios_[yes] = sensitivity / (1 - specificity);
            likelihoodRatios_[no] = (1 - sensitivity) / specificity;
        }
    }

    /// Returns the largest change of a probability.
    double updateProbabilities(double prevalence) {
        const double priorOdds = prevalence / (1 - prevalence);
        std::ranges::fill(positiveTotals_, 0);
        double positiveCount = 0;
        double maxChange = 0;
        const std::uint16_t* start = votes_.data();
        for (Row& row : rows_) {
            const std::span votes(start, row.voteCount);
            start += row.voteCount;
            const double probability = 1 / (1 + 1 / multiplyOdds(priorOdds, votes));
            maxChange = std::max(maxChange, std::abs(probability - row.probability));
            row.probability = probability;
            const double positives = row.caseCount * probability;
            positiveCount += positives;
            for (const std::uint16_t vote : votes)
                positiveTotals_[vote] += positives;
        }
        positiveCount_ = positiveCount;
        return maxChange;
    }

private:
    struct Row {
        std::size_t voteCount;
        double caseCount;
        double probability;
    };

    double multiplyOdds(double odds, std::span<const std::uint16_t> votes) const {
        double logOdds = 0;
        for (; votes.size() > maxProductLength; votes = votes.subspan(maxProductLength))
            logOdds += std::log(multiplyRatios(votes.first(maxProductLength)));
        odds *= multiplyRatios(votes);
        return logOdds == 0 ? odds : std::exp(logOdds + std::log(odds));
    }
    double multiplyRatios(std::span<const std::uint16_t> votes) const {
        double product = 1;
        for (const std::uint16_t vote : votes)
            product *= likelihoodRatios_[vote];
        return product;
    }

    std::vector<Row> rows_;
    std::vector<std::uint16_t> votes_;
    double caseCount_ = 0;
    double positiveCount_ = 0;
    // These three are indexed by vote.
    std::vector<double> caseTotals_;
    std::vector<double> positiveTotals_;
    std::vector<double> likelihoodRatios_;
};

} // namespace

std::optional<LatentTruth> dawidSkene(const Ratings& ratings, std::size_t condition) {
    const std::vector<std::size_t> experts = ratings.getBaselineMembers(Group::Expert);
    const std::vector<AnswerPattern> patterns = findAnswerPatterns(ratings, experts, condition);
    LatentClassFit fit(patterns, experts.size());
    if (!fit.isIdentifiable())
        return std::nullopt;

    LatentTruth truth;
    truth.sensitivity = truth.specificity = std::vector<std::optional<double>>(experts.size());
    for (int iteration = 0; iteration < maxIterationCount; ++iteration) {
        fit.maximiseRates(truth);
        if (fit.updateProbabilities(truth.prevalence) < convergenceTolerance)
            break;
    }
    truth.probability.assign(ratings.cases().size(), truth.prevalence);
    for (std::size_t index = 0; index < patterns.size(); ++index)
        for (const std::size_t item : patterns[index].items)
            truth.probability[item] = fit.getProbability(index);
    return truth;
}

} // namespace pantomo
