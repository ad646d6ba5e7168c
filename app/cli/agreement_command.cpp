#include "app/cli/study_options.h"
#include "app/commands/command.h"
#include "core/features/agreement/study_export.h"

namespace pantomo {
namespace {

struct AgreementOptions {
    Path table;
    Path protocol;
    Path exportFolder;
    RatingsDefaults defaults;
    cli::PlanOptions plan;
    std::vector<std::string> excludedReaders;
    double minimumCompletionPercent = 0;
    std::string baselineArm;
    bool json = false;
};

void runAgreement(const AgreementOptions& options) {
    // An export's own ratings.csv passes the overwrite rule, but exporting it again could change its exclusions.
    if (std::error_code absent;
        !options.exportFolder.empty() && equivalent(options.table, options.exportFolder / "ratings.csv", absent))
        throw Error("%1: the export would replace this table; choose another folder", options.table);
    std::optional<ProtocolFile> protocol;
    if (!options.protocol.empty())
        protocol = readProtocol(options.protocol);
    RatingsDefaults defaults = options.defaults;
    if (protocol)
        for (const Condition& condition : protocol->protocol.conditions)
            defaults.knownConditions.push_back(condition.id);
    Results results = Results::of(cli::readRatingsAndReport(options.table, defaults), protocol);
    if (!options.baselineArm.empty())
        results.setBaselineArm(options.baselineArm);
    results.excludeReaders(options.excludedReaders, options.minimumCompletionPercent / 100);
    results.changePlan(options.plan.appliedTo(results.protocol.plan));
    cli::printResults(results, options.json);
    if (!options.exportFolder.empty())
        exportTable(std::move(results), options.exportFolder, cli::progressLine(message("Drawing")));
}

const cli::Command agreementCommand([](CLI::App& program) {
    const auto options = std::make_shared<AgreementOptions>();
    CLI::App* agreement = program.add_subcommand("agreement", "Compute MCC, kappa and their intervals from ratings");
    agreement
        ->add_option("ratings", options->table, "A long table (case, reader, group, condition, answer) or a wide table")
        ->required();
    agreement->add_flag("--json", options->json, "Print every result as JSON");
    agreement->add_option("--protocol", options->protocol, "The protocol.json of a study's export");
    agreement->add_option("--export", options->exportFolder,
                          "Also write the report, charts and tables to this directory");
    agreement
        ->add_option("--exclude", options->excludedReaders, "A reader to leave out; results are given with and without")
        ->allow_extra_args(false);
    agreement
        ->add_option("--min-completion", options->minimumCompletionPercent,
                     "Leave out readers who answered a smaller percentage of the cases [0]")
        ->check(CLI::Range(0.0, 100.0));
    agreement->add_option("--baseline-arm", options->baselineArm,
                          "The arm that others are compared with, and whose experts vote");
    cli::addRatingsOptions(*agreement, options->defaults);
    options->plan.addTo(*agreement);
    agreement->callback([options] { runAgreement(*options); });
});

} // namespace
} // namespace pantomo
