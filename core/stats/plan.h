#pragma once

#include "core/stats/ratings.h"

namespace pantomo {

/// What an even split of the experts counts as.
enum class TieRule { LeaveOut, Present, Absent, Adjudicate };

/// What readers are scored against.
enum class Standard {
    Majority,    ///< of all experts; for an expert, of the others
    LikeForLike, ///< for everyone the panels that leave one expert out, averaged
    Labels,      ///< from reports or a data set
};
inline constexpr std::size_t standardCount = 3;

/// What two cohorts are compared on. `Seconds` is the mean reading time of a case, and is never primary.
enum class Metric { Mcc, Auc, Sensitivity, Specificity, Seconds };

/// Whether a claim about people generalises to other readers (Random) or holds for these readers only (Fixed).
enum class ReaderEffect { Random, Fixed };

/// In the order of the enumerations, as files and options spell them.
const std::vector<std::string>& tieRuleIds();
const std::vector<std::string>& standardIds();
const std::vector<std::string>& getMetricIds();
const std::vector<std::string>& getReaderEffectIds();
std::string describe(TieRule rule);
std::string describe(Standard standard);
std::string describe(Metric metric);

/// The claim that a study sets out to test: `first` is no worse than `second` by more than `margin` in the mean of
/// `metric` over the conditions. With a margin of 0 the claim is superiority.
struct PrimaryComparison {
    Group first = Group::Model;
    Group second = Group::Student;
    Standard standard = Standard::Majority;
    double margin = 0.1;
    /// The name of a model, or the arm of a group of people. Empty selects the only model, or the baseline arm.
    std::string firstName;
    std::string secondName;
    Metric metric = Metric::Mcc;

    /// Whether the test is Obuchowski and Rockette's. Otherwise it uses the bootstrap interval.
    bool usesObuchowskiRockette() const { return metric != Metric::Mcc || (first == second && isPerson(first)); }
    bool operator==(const PrimaryComparison&) const = default;
};

/// Every choice that the figures depend on, besides the answers.
struct AnalysisPlan {
    static constexpr int resampleLimit = 20000;

    TieRule ties = TieRule::LeaveOut;
    int quorum = 2; ///< experts who must have answered before there is a majority
    Group kappaGroup = Group::Expert;
    std::optional<PrimaryComparison> primary;
    int resamples = 2000; ///< 0 for no intervals
    std::uint64_t seed = 1;
    ReaderEffect readers = ReaderEffect::Random;

    bool operator==(const AnalysisPlan&) const = default;
};

/// Throws Error for a choice that makes no sense.
void validate(const AnalysisPlan& plan);

} // namespace pantomo
