#pragma once

#include "core/base/progress.h"
#include "core/stats/cohort.h"
#include "core/stats/resampling.h"

namespace pantomo {

/// They have no intervals for Standard::LikeForLike.
struct DiagnosticRates {
    Estimate sensitivity;
    Estimate specificity;
    Estimate ppv;
    Estimate npv;
};

/// One reader on one condition. Against several panels, the counts are sums and the MCC is their mean.
struct ConditionScore {
    Confusion table;
    int ties = 0;
    Estimate mcc;
    DiagnosticRates rates;
};

struct ReaderScores {
    std::size_t rater = 0;
    std::vector<ConditionScore> byCondition;
    Estimate mean; ///< over the conditions with an MCC
    int conditionsScored = 0;
    Confusion table; ///< summed over the conditions
    int ties = 0;
    DiagnosticRates rates; ///< of `table`
};

struct GroupScores : Cohort {
    std::vector<Estimate> byCondition;
    Estimate mean;         ///< of its readers' means
    DiagnosticRates rates; ///< the means of its readers' rates
};

/// Mean MCC of `first` less that of `second`. Each pair of readers is compared only where both were scored; two arms
/// of the same people are compared within each person.
struct Difference {
    Cohort first;
    Cohort second;
    std::vector<std::size_t> conditions;
    std::optional<double> firstMean;
    std::optional<double> secondMean;
    Estimate difference;
};

/// Everyone's MCC against one standard.
struct Scoreboard {
    std::vector<ReaderScores> readers;   ///< experts, students, then models
    std::vector<GroupScores> groups;     ///< in the order of listCohorts()
    std::vector<Difference> differences; ///< each cohort less each earlier one, from the last cohort backwards

    /// Null if there is none. `name` is as for findCohort().
    const GroupScores* group(Group expected, std::string_view name = {}) const;
    const ReaderScores& getReader(std::size_t rater) const;
    /// In that direction, whichever way round it is stored.
    std::optional<Difference> difference(Group first, Group second, std::string_view firstName = {},
                                         std::string_view secondName = {}) const;
};

/// Empty for Standard::Labels if there are no labels. Calls `progress` for each condition.
Scoreboard scoreReaders(const Ratings& ratings, const AnalysisPlan& plan, Standard standard,
                        const Resampling& resampling, const Progress& progress = noProgress);

} // namespace pantomo
