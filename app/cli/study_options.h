#pragma once

#include "core/base/ids.h"
#include "core/features/study/ratings_table.h"
#include "core/stats/plan.h"

#include <CLI/CLI.hpp>

namespace pantomo {
struct Results;
}

/// What `agreement` and the `study` subcommands share.
namespace pantomo::cli {

/// An option whose values are the names of an enumeration.
template <class Enum, class Target>
CLI::Option* addChoice(CLI::App& command, const std::string& name, Target& target, const std::vector<std::string>& ids,
                       const std::string& help) {
    return command
        .add_option_function<std::string>(
            name, [&target, ids](const std::string& id) { target = fromId<Enum>(id, ids); }, help)
        ->check(CLI::IsMember(ids));
}

/// The options that change an analysis plan. Those that are not given leave it as it is.
class PlanOptions {
public:
    void addTo(CLI::App& command);
    AnalysisPlan appliedTo(AnalysisPlan plan) const;

private:
    std::optional<TieRule> ties_;
    std::optional<int> quorum_;
    std::optional<Group> kappaGroup_;
    std::optional<int> resamples_;
    std::optional<std::uint64_t> seed_;
    std::vector<std::string> primary_;
    std::optional<Standard> against_;
    std::optional<double> margin_;
    std::optional<Metric> metric_;
    std::optional<ReaderEffect> readerEffect_;
    bool noPrimary_ = false;
};

void addRatingsOptions(CLI::App& command, RatingsDefaults& defaults);

/// Prints the columns and rows that were skipped to stderr.
Ratings readRatingsAndReport(const Path& file, const RatingsDefaults& defaults);

/// Computes all the figures, and prints them as JSON or as tables.
void printResults(Results& results, bool json);

} // namespace pantomo::cli
