#pragma once

#include "core/stats/figures.h"
#include "core/stats/simulation.h"

#include <numeric>

namespace pantomo::test {

/// The share of 95% intervals that hold the true value, over simulated studies of the conditions paper's size.
///
/// A reader's true MCC is what that reader scores on 60,000 cases against the same panel. For a group, a difference
/// and kappa the truth is the mean of such figures over all the studies, since each study draws new readers.
inline std::map<std::string, double> measureCoverage(int studies, int resamples) {
    struct Trials {
        std::vector<Interval> intervals;
        std::vector<double> truths;
        bool pooled = false;
    };
    std::map<std::string, Trials> trials;
    const auto add = [&](const std::string& name, const Estimate& estimate, const Estimate& truth, bool pooled) {
        if (estimate.interval) {
            trials[name].intervals.push_back(*estimate.interval);
            trials[name].truths.push_back(*truth.value);
            trials[name].pooled = pooled;
        }
    };
    for (int study = 0; study < studies; ++study) {
        const Figures small = computeFigures(simulateRatings({}, study), {.resamples = resamples, .seed = 1U + study});
        const Figures large =
            computeFigures(simulateRatings({.cases = 60000, .conditions = 1}, study), {.resamples = 0});
        const Scoreboard& board = small.against(Standard::Majority);
        const Scoreboard& limit = large.against(Standard::Majority);
        for (std::size_t reader = 0; reader < board.readers.size(); ++reader) {
            add("reader's mean MCC", board.readers[reader].mean, limit.readers[reader].mean, false);
            for (const ConditionScore& score : board.readers[reader].byCondition)
                add("reader's MCC on one condition", score.mcc, limit.readers[reader].mean, false);
        }
        for (const Group group : {Group::Expert, Group::Student})
            add(groupTitle(group) + "' mean MCC", board.group(group)->mean, limit.group(group)->mean, true);
        add("model less students", board.differences[0].difference, limit.differences[0].difference, true);
        add("model less experts", board.differences[1].difference, limit.differences[1].difference, true);
        for (const ConditionFigures& condition : small.conditions)
            add("Fleiss' kappa", condition.reliability.fleissKappa, large.conditions[0].reliability.fleissKappa, true);
        for (std::size_t pair = 0; pair < small.pairs.size(); ++pair)
            add("Cohen's kappa", small.pairs[pair].kappa, large.pairs[pair].kappa, false);
    }
    std::map<std::string, double> coverage;
    for (const auto& [name, made] : trials) {
        const auto count = static_cast<double>(made.truths.size());
        const double mean = std::reduce(made.truths.begin(), made.truths.end()) / count;
        for (std::size_t index = 0; index < made.truths.size(); ++index) {
            const double truth = made.pooled ? mean : made.truths[index];
            coverage[name] += made.intervals[index].low <= truth && truth <= made.intervals[index].high ? 1 / count : 0;
        }
    }
    return coverage;
}

} // namespace pantomo::test
