#include "app/commands/command.h"
#include "core/base/message.h"
#include "core/features/agreement/outlines/consensus.h"
#include "core/features/agreement/outlines/outline_agreement.h"
#include "core/formats/tables/csv.h"
#include "core/project/storage/blind_outlining.h"

#include <iostream>

namespace pantomo {
namespace {

struct OutlineOptions {
    Path project;
    std::string start;
    std::string method = "majority";
    ConsensusRequest request;
    OutlineResampling resampling;
    bool printsJson = false;
};

void runBlindOutlining(const OutlineOptions& options) {
    Project project = Project::open(options.project);
    if (options.start == "off")
        setBlindStart(project, std::nullopt);
    else if (!options.start.empty())
        setBlindStart(project, options.start == "model" ? BlindStart::Model : BlindStart::Empty);
    std::cout << getBlindStart(project).transform(getBlindStartId).value_or("off") << '\n';
}

void printAnnotators(const OutlineOptions& options) {
    CsvWriter table({"annotator", "kind", "radiographs"});
    for (const Annotator& annotator : listAnnotators(Project::open(options.project)))
        table.row(annotator.name, annotator.isLabelFile ? "label file" : "person", annotator.radiographCount);
    std::cout << table.text();
}

void runOutlineAgreement(const OutlineOptions& options) {
    Project project = Project::open(options.project);
    const OutlineAgreement agreement = measureOutlineAgreement(project, options.request.selection, options.resampling,
                                                               cli::progressLine(message("Comparing outlines")));
    if (options.printsJson)
        std::cout << formatOutlineJson(agreement);
    else
        for (const ResultTable& table : makeOutlineTables(agreement))
            std::cout << table.plainText() << '\n';
}

void runOutlineConsensus(OutlineOptions& options) {
    Project project = Project::open(options.project);
    options.request.method = options.method == "staple" ? FusionMethod::Staple : FusionMethod::Majority;
    const ImportSummary summary = saveConsensus(project, options.request, cli::progressLine(message("Saving")));
    std::cout << summary.formatText() << '\n';
    if (!summary.has(ImportSummary::Outcome::Imported))
        throw Error("no radiograph has a consensus");
}

const cli::Command outlinesCommand([](CLI::App& program) {
    const auto options = std::make_shared<OutlineOptions>();
    CLI::App* outlines =
        program.add_subcommand("outlines", "Agreement between annotators on tooth outlines and numbering");
    outlines->require_subcommand(1);
    const auto addSubcommand = [&](const char* name, const char* description, bool selectsAnnotators) {
        CLI::App* command = outlines->add_subcommand(name, description);
        command->add_option("project", options->project, "The project's directory")->required();
        if (selectsAnnotators) {
            AnnotationSelection& selection = options->request.selection;
            command->add_option("--annotators", selection.annotators,
                                "People or imported label files; all people by default");
            command->add_flag("--include-unblinded", selection.includesUnblinded,
                              "Also use outlines that are unfinished or were not drawn blind");
        }
        return command;
    };

    CLI::App* blind = addSubcommand("blind", "Start or end blind outlining, and print its state", false);
    blind->add_option("state", options->start, "What annotators start from, or off")
        ->check(CLI::IsMember({"empty", "model", "off"}));
    blind->callback([options] { runBlindOutlining(*options); });

    addSubcommand("annotators", "Print the annotators as CSV", false)->callback([options] {
        printAnnotators(*options);
    });

    CLI::App* agreement = addSubcommand("agreement", "Print Dice, numbering kappa and detection F1", true);
    agreement->add_flag("--json", options->printsJson, "Print JSON");
    agreement->add_option("--resamples", options->resampling.resampleCount, "Bootstrap resamples")
        ->check(CLI::Range(0, 100'000))
        ->capture_default_str();
    agreement->add_option("--seed", options->resampling.seed, "The bootstrap's seed")->capture_default_str();
    agreement->callback([options] { runOutlineAgreement(*options); });

    CLI::App* consensus = addSubcommand("consensus", "Make the annotators' consensus the project's teeth", true);
    consensus->add_option("--method", options->method, "How outlines are fused")
        ->check(CLI::IsMember({"majority", "staple"}))
        ->capture_default_str();
    consensus->add_option("--tie-breaker", options->request.tieBreaker,
                          "The annotator who decides where there is no majority");
    consensus->callback([options] { runOutlineConsensus(*options); });
});

} // namespace
} // namespace pantomo
