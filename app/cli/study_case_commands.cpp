#include "app/cli/study_commands.h"
#include "app/commands/command.h"
#include "core/features/study/case_key.h"
#include "core/features/study/case_replacement.h"
#include "core/features/study/consensus.h"
#include "core/features/study/lock.h"
#include "core/features/study/model_table.h"
#include "core/features/study/radiograph_index.h"
#include "core/project/analysis/model_registry.h"

#include <iostream>

namespace pantomo {
namespace {

struct StudyCaseOptions {
    Path path;
    std::vector<std::string> codes;
    std::string name;
    std::string reason;
    int tooth = 0;
    double threshold = 0.5;
    bool withdraws = false;
};

CaseChoice getCaseChoice(const Study& study, const StudyCaseOptions& options) {
    if (!options.path.empty())
        return options.path;
    if (options.name.empty())
        return {};
    const std::vector<Id> matches = RadiographIndex(study.project()).find(options.name);
    if (matches.size() != 1)
        throw Error("the project has %1 radiographs named '%2'", matches.size(), options.name);
    return ToothPick{matches.front(), options.tooth};
}

void replaceStudyCases(Study& study, const StudyCaseOptions& options) {
    const CaseChoice choice = getCaseChoice(study, options);
    if (!std::holds_alternative<std::monostate>(choice) && options.codes.size() > 1)
        throw Error("--radiograph and --crop replace one case at a time");
    for (const std::string& code : options.codes)
        for (const std::string& model :
             replaceCase(study, code, choice, cli::progressLine(message("Drawing the cases"))))
            cli::note(
                message("The model '%1' has no output for the new case %2. Import its table again.", model, code));
}

void importStudyModel(Study& study, const StudyCaseOptions& options) {
    const ModelTable table = readModelTable(study.project(), options.path, options.name, options.threshold);
    std::cout << importModelTable(study, table).formatText() << '\n';
}

void exportStudyKey(Study& study, const StudyCaseOptions& options) {
    exportCaseKey(study, options.path, isLocked(study) ? cli::passphraseFromEnvironment() : std::string());
    cli::note(message("This file identifies patients. Keep it away from the readers."));
}

void publishStudyLabels(Study& study, const StudyCaseOptions& options) {
    if (options.withdraws)
        withdrawConsensus(study);
    else
        std::cout << publishConsensus(study).describe() << '\n';
}

} // namespace

void cli::addStudyCaseCommands(CLI::App& study) {
    const auto options = std::make_shared<StudyCaseOptions>();
    const auto add = [&](const char* name, const char* help,
                         void (*action)(Study&, const StudyCaseOptions&)) -> CLI::App& {
        return addStudyAction(study, name, help, options, action);
    };
    CLI::App& listing = *study.add_subcommand("models", "Name the models whose predictions a project holds");
    listing.add_option("project", options->path, "The project's folder")->required();
    listing.callback([options] {
        Project project = Project::open(options->path);
        for (const std::string& name : ModelRegistry(project).listPredictingModels())
            std::cout << name << '\n';
    });

    add("crops", "Write the crops as readers will see them",
        [](Study& chosen, const StudyCaseOptions& given) {
            exportCrops(chosen, given.path, progressLine(message("Exporting")));
        })
        .add_option("directory", options->path, "It is created if need be")
        ->required();
    CLI::App& replacing = add("replace-case", "Replace cases before the first answer", replaceStudyCases);
    replacing.add_option("cases", options->codes, "Their codes; a drawn case is replaced from its stratum")->required();
    CLI::Option* radiograph =
        replacing.add_option("--radiograph", options->name, "For a hand-picked case: the new tooth's radiograph");
    radiograph->needs(replacing.add_option("--tooth", options->tooth, "Its FDI number")->needs(radiograph));
    replacing.add_option("--crop", options->path, "For a ready-made crop: the new image")->excludes(radiograph);
    add("remove-case", "Remove cases, before the first answer",
        [](Study& chosen, const StudyCaseOptions& given) {
            for (const std::string& code : given.codes)
                removeCase(chosen, code);
        })
        .add_option("cases", options->codes, "Their codes")
        ->required();

    CLI::App& importing = add("import-model", "Add a model's per-tooth output as a reader", importStudyModel);
    importing.add_option("name", options->name, "The model's name")->required();
    importing.add_option("table", options->path, "Columns: radiograph, tooth, condition, probability or answer")
        ->required();
    importing.add_option("--threshold", options->threshold, "The lowest probability that counts as present")
        ->check(CLI::Range(0.0, 1.0))
        ->capture_default_str();
    add("key", "Write the key from case codes to radiographs, which identifies patients", exportStudyKey)
        .add_option("file", options->path, "A CSV file")
        ->required();

    CLI::App& excluding =
        add("exclude", "Leave a reader out of the results", [](Study& chosen, const StudyCaseOptions& given) {
            chosen.setExcluded(chosen.readerNamed(given.name).id, true, given.reason);
        });
    CLI::App& including = add("include", "Undo a reader's exclusion", [](Study& chosen, const StudyCaseOptions& given) {
        chosen.setExcluded(chosen.readerNamed(given.name).id, false, given.reason);
    });
    for (CLI::App* command : {&excluding, &including}) {
        command->add_option("reader", options->name, "The reader's name")->required();
        command->add_option("--reason", options->reason, "For the log and the report")->required();
    }
    add("publish-labels", "Use a closed study's consensus as training labels", publishStudyLabels)
        .add_flag("--withdraw", options->withdraws, "Remove those labels instead");
}

} // namespace pantomo
