#include "app/cli/study_options.h"

#include "app/commands/command.h"
#include "core/base/import_summary.h"
#include "core/features/agreement/results_json.h"
#include "core/features/agreement/results_text.h"

#include <iostream>

namespace pantomo::cli {

void PlanOptions::addTo(CLI::App& command) {
    addChoice<TieRule>(command, "--ties", ties_, tieRuleIds(), "How a tied vote of the experts is treated [leave_out]");
    command.add_option("--quorum", quorum_, "The minimum number of expert answers for a majority vote [2]")
        ->check(CLI::Range(std::size_t{1}, Ratings::raterLimit));
    addChoice<Group>(command, "--kappa-group", kappaGroup_, {"expert", "student"},
                     "The group whose Fleiss' kappa is reported [expert]");
    command
        .add_option("--resamples", resamples_,
                    "The number of bootstrap resamples for the confidence intervals; 0 omits the intervals [2000]")
        ->check(CLI::Range(0, AnalysisPlan::resampleLimit));
    command.add_option("--seed", seed_, "The random seed for sampling and resampling [1]");
    addChoice<ReaderEffect>(command, "--reader-effect", readerEffect_, getReaderEffectIds(),
                            "Whether claims hold for readers in general or only for these [random]");
    const auto checkCohort = [](const std::string& text) {
        const std::string group = text.substr(0, text.find(':'));
        return group == "model" || group == "student" || group == "expert"
                   ? std::string()
                   : message("'%1' is not model, student or expert, optionally followed by :NAME", text);
    };
    CLI::Option* primary =
        command
            .add_option("--primary", primary_,
                        "Two of model[:NAME], student[:ARM] and expert[:ARM]; the claim is that the first is no worse "
                        "than the second")
            ->expected(2)
            ->delimiter(',')
            ->check(checkCohort);
    addChoice<Metric>(command, "--metric", metric_, {"mcc", "auc", "sensitivity", "specificity"},
                      "The primary comparison's metric [mcc]");
    addChoice<Standard>(command, "--against", against_, standardIds(), "The primary comparison's reference [majority]");
    command
        .add_option("--margin", margin_, "The primary comparison's non-inferiority margin; 0 tests superiority [0.1]")
        ->check(CLI::Range(0.0, 1.0));
    command.add_flag("--no-primary", noPrimary_, "Name no primary comparison")->excludes(primary);
}

AnalysisPlan PlanOptions::appliedTo(AnalysisPlan plan) const {
    plan.ties = ties_.value_or(plan.ties);
    plan.quorum = quorum_.value_or(plan.quorum);
    plan.kappaGroup = kappaGroup_.value_or(plan.kappaGroup);
    plan.resamples = resamples_.value_or(plan.resamples);
    plan.seed = seed_.value_or(plan.seed);
    plan.readers = readerEffect_.value_or(plan.readers);
    if (!primary_.empty() || against_ || margin_ || metric_) {
        PrimaryComparison primary = plan.primary.value_or(PrimaryComparison());
        if (!primary_.empty()) {
            const auto parseCohort = [](const std::string& text) {
                const std::size_t colon = text.find(':');
                return std::pair(fromId<Group>(text.substr(0, colon), groupIds()),
                                 colon == std::string::npos ? std::string() : text.substr(colon + 1));
            };
            std::tie(primary.first, primary.firstName) = parseCohort(primary_.front());
            std::tie(primary.second, primary.secondName) = parseCohort(primary_.back());
        }
        primary.metric = metric_.value_or(primary.metric);
        primary.standard = against_.value_or(primary.standard);
        primary.margin = margin_.value_or(primary.margin);
        plan.primary = primary;
    }
    if (noPrimary_)
        plan.primary.reset();
    return plan;
}

void addRatingsOptions(CLI::App& command, RatingsDefaults& defaults) {
    addChoice<Group>(command, "--group", defaults.group, {"expert", "student", "model"},
                     "The group of readers for whom the table gives none");
    command.add_option("--condition", defaults.condition, "The condition of a table that names none");
    command
        .add_option("--confirm", defaults.confirmedNames,
                    "A column or reader that holds ratings, although it would be skipped")
        ->allow_extra_args(false);
    command.add_option("--ignore-column", defaults.ignoredColumns, "A column that holds no ratings")
        ->allow_extra_args(false);
}

Ratings readRatingsAndReport(const Path& file, const RatingsDefaults& defaults) {
    ImportSummary summary;
    Ratings ratings = readRatings(file, defaults, &summary);
    if (!summary.isClean())
        std::cerr << summary.formatText() << '\n';
    return ratings;
}

void printResults(Results& results, bool json) {
    results.compute(Results::Intervals::With, progressLine(message("Computing")));
    results.runChecks(progressLine(message("Checking")));
    std::cout << (json ? resultsJson(results) : resultsText(results));
}

} // namespace pantomo::cli
