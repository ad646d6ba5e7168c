#include "app/commands/command.h"
#include "core/base/ids.h"
#include "core/features/caries/export.h"
#include "core/features/caries/run.h"
#include "core/features/caries/summary_json.h"
#include "core/features/caries/tables.h"
#include "core/ml/classical/learners.h"
#include "core/project/analysis/batch_analysis.h"

#include <iostream>

namespace pantomo::caries {
namespace {

struct CariesOptions {
    Source source;
    Request request;
    std::vector<std::string> networks;
    bool allTeeth = false;
    bool allSplits = false;
    bool noCache = false;
    bool json = false;
    bool analyse = false;
    Path exportFolder;

    /// Call it once the arguments are parsed.
    void settle(Task task) {
        request.task = task;
        source.matched = task != Task::Score && !allTeeth;
        source.part = allSplits ? Part::All : task == Task::Score ? Part::HeldOut : Part::Training;
        if (request.cache.empty() && !noCache)
            request.cache = usualCache(source.project);
        std::ranges::transform(networks, std::back_inserter(request.networks), parseNetwork);
    }
};

Reporter terminal() {
    return {[](const std::string& title) -> Progress {
                // The engine's counts arrive ten times a second, changed or not.
                return [line = cli::progressLine(title), last = ~std::size_t{0}](std::size_t done,
                                                                                 std::size_t total) mutable {
                    if (std::exchange(last, done) != done)
                        line(done, total);
                };
            },
            cli::reportFailure};
}

void runMeasure(CariesOptions& options, Task task) {
    options.settle(task);
    if (!options.exportFolder.empty())
        prepareExport(options.exportFolder);
    const Summary summary = measure(options.source, options.request, terminal());
    for (const std::string& caveat : summary.caveats())
        cli::note(caveat);
    if (options.json) {
        std::cout << summaryJson(summary);
    } else {
        std::cout << tables::headline(summary) << '\n';
        for (const auto& [name, table] : tables::all(summary))
            std::cout << '\n' << table.plainText();
    }
    if (!options.exportFolder.empty())
        exportSummary(summary, options.exportFolder, cli::progressLine(message("Drawing")));
}

void runUse(const CariesOptions& options) {
    usePredictor(options.source.project, options.request.predictor);
    if (!options.analyse) {
        cli::note(message("Radiographs that were analysed before keep their predictions; --analyse renews them."));
        return;
    }
    Project project = Project::open(options.source.project);
    const int count = training::analyseRadiographs(project, training::Which::Outdated,
                                                   cli::progressLine(message("Analysing")), cli::reportFailure);
    std::cout << message("Radiographs analysed: %1.", count) << '\n';
}

/// Returns the option of the project.
CLI::Option* addTeeth(CLI::App& command, CariesOptions& options) {
    Source& source = options.source;
    CLI::App* teeth =
        command.add_option_group("Teeth", "Give a project, or one directory of carious teeth and one of sound teeth")
            ->require_option();
    CLI::Option* project = teeth->add_option("--project", source.project, "A project with caries labels");
    CLI::Option* carious = teeth->add_option("--carious", source.carious, "A directory of images of carious teeth");
    CLI::Option* sound = teeth->add_option("--sound", source.sound, "A directory of images of sound teeth");
    carious->needs(sound)->excludes(project);
    sound->needs(carious);
    command
        .add_option("--patient-pattern", source.patientPattern,
                    "A regular expression whose first group is the patient in a file name; by default each "
                    "subdirectory is one patient")
        ->needs(carious);
    command.add_flag("--all-splits", options.allSplits, "Use the project's radiographs from every split")
        ->needs(project);
    CLI::Option* cache =
        command.add_option("--cache", options.request.cache, "The directory in which deep features are cached");
    command.add_flag("--no-cache", options.noCache, "Do not cache deep features")->excludes(cache);
    command
        .add_option("--seed", options.request.seed,
                    "The random seed for the sample, the folds and the confidence intervals")
        ->capture_default_str();
    return project;
}

void addLearning(CLI::App& command, CariesOptions& options) {
    CLI::Option* project = addTeeth(command, options);
    CLI::Option* all =
        command.add_flag("--all-teeth", options.allTeeth, "Use every labelled tooth instead of a matched sample")
            ->needs(project);
    const CLI::Range count(1, static_cast<int>(mostTrainingTeeth));
    command
        .add_option("--carious-teeth", options.source.cariousTeeth,
                    "The number of carious teeth to sample; all by default")
        ->check(count)
        ->needs(project)
        ->excludes(all);
    command
        .add_option("--sound-teeth", options.source.soundTeeth,
                    "The number of matched sound teeth; by default 304 for every 229 carious teeth")
        ->check(count)
        ->needs(project)
        ->excludes(all);
    std::vector<std::string> ids;
    std::ranges::transform(networks(), std::back_inserter(ids), &Network::id);
    command
        .add_option("--network", options.networks,
                    "ID[:LAYER][=WEIGHTS], once for each; by default those of the paper's eight whose weights are "
                    "available, which downloads up to 1.6 GB once. IDs: " +
                        joined(ids))
        ->check([](const std::string& text) -> std::string {
            try {
                parseNetwork(text);
                return {};
            } catch (const Error& error) {
                return error.what();
            }
        });
    command.add_option("--weights", options.request.weightsFolder,
                       "A directory of ID.safetensors files, which is searched before downloading");
    TextureSettings& texture = options.request.texture;
    command.add_option("--levels", texture.levels, "The number of grey levels for the texture features")
        ->check(CLI::Range(2, 256))
        ->capture_default_str();
    command
        .add_option("--distance", texture.distance,
                    "The distance between the pixels of a co-occurrence pair, in pixels")
        ->check(CLI::Range(1, 7))
        ->capture_default_str();
}

void addOutput(CLI::App& command, const std::shared_ptr<CariesOptions>& options, Task task) {
    command.add_flag("--json", options->json, "Print every result as JSON");
    command.add_option("--export", options->exportFolder, "Also write the report, charts and tables to this directory");
    command.callback([options, task] { runMeasure(*options, task); });
}

const cli::Command cariesCommand([](CLI::App& program) {
    const auto options = std::make_shared<CariesOptions>();
    Request& request = options->request;
    CLI::App* caries =
        program.add_subcommand("caries", "Detect caries by deep and texture features")->require_subcommand(1);

    CLI::App* evaluate = caries->add_subcommand("evaluate", "Cross-validate networks and classifiers");
    addLearning(*evaluate, *options);
    evaluate->add_option("--folds", request.folds, "The number of cross-validation folds")
        ->check(CLI::Range(3, 20))
        ->capture_default_str();
    addOutput(*evaluate, options, Task::Evaluate);

    CLI::App* fit = caries->add_subcommand("fit", "Fit the best combination on all the teeth, and save it");
    addLearning(*fit, *options);
    fit->add_option("--classifier", request.learner, "The classifier to fit; by default the best in cross-validation")
        ->check(CLI::IsMember(learnerIds()));
    fit->add_option("--out", request.predictor, "The predictor to write (.safetensors)")->required();
    fit->callback([options] {
        options->settle(Task::Fit);
        std::cout << fitPredictor(options->source, options->request, terminal()) << '\n';
    });

    CLI::App* score =
        caries->add_subcommand("score", "Test a predictor on every validation and test tooth, or on two directories");
    score->add_option("predictor", request.predictor, "A predictor file that 'caries fit' wrote")->required();
    addTeeth(*score, *options);
    addOutput(*score, options, Task::Score);

    CLI::App* use = caries->add_subcommand("use", "Use a predictor for caries in a project's analyses");
    use->add_option("project", options->source.project, "The project's directory")->required();
    CLI::App* which = use->add_option_group("Predictor")->require_option(1);
    which->add_option("predictor", request.predictor, "A predictor file that 'caries fit' wrote");
    which->add_flag("--none", "Predict caries with the project's classifier again");
    use->add_flag("--analyse", options->analyse,
                  "Then analyse the project's radiographs again, keeping the readers' corrections");
    use->callback([options] { runUse(*options); });
});

} // namespace
} // namespace pantomo::caries
