#include "app/commands/command.h"
#include "core/domain/stored_text.h"
#include "core/features/training/models.h"
#include "core/features/training/segmenter_cycle.h"
#include "core/features/training/teaching.h"
#include "core/formats/models/crop_set.h"
#include "core/formats/tables/csv.h"
#include "core/project/analysis/active_models.h"
#include "core/project/analysis/batch_analysis.h"

#include <iostream>

namespace pantomo {
namespace {

struct TrainingOptions {
    Path project;
    Path target;
    training::DataSetOptions dataSet;
    bool teeth = false;
    std::string kind;
    std::string condition;
    std::vector<std::string> conditions;
};

using Action = void (*)(Project&, const TrainingOptions&);

void writeData(Project& project, const TrainingOptions& options) {
    const Progress progress = cli::progressLine(message("Preparing"));
    std::cout << (options.teeth
                      ? training::writeTeethSets(project, options.target, progress, cli::reportFailure)
                      : training::writeDataSet(project, options.target, options.dataSet, progress, cli::reportFailure))
              << '\n';
}

void listUncertain(Project& project, const TrainingOptions& /*options*/) {
    CsvWriter table({"id", "name", "doubt", "caution"});
    for (const auto& [record, doubt, caution] : training::leastCertain(project, cli::progressLine(message("Reading"))))
        table.row(record.id, record.name, doubt, caution == Caution::None ? "" : cautionId(caution));
    std::cout << table.text();
}

void listModels(Project& project, const TrainingOptions& /*options*/) {
    const std::vector<training::ModelEntry> models = training::modelsOf(project.folder());
    ResultTable table(message("Models"), {message("Model"), message("Active"), message("Kind"), message("File")});
    for (const training::ModelEntry& model : models)
        table.addRow(model.name).text(model.active ? "*" : "").text(model.description()).text(toUtf8(model.file));
    std::cout << table.plainText() << '\n'
              << training::listActiveModels(models, project.conditions()).plainText() << '\n'
              << training::compareModels(models, project.conditions()).plainText();
}

void useModel(Project& project, const TrainingOptions& options) {
    if (options.kind.empty())
        ActiveModels(project.folder()).activate(options.target, options.conditions);
    else
        ActiveModels(project.folder())
            .reset(options.kind == "segmenter" ? ModelKind::Segmenter : ModelKind::Classifier);
    cli::note(message("It is active. 'models apply' analyses the project's radiographs with it."));
}

void teachModel(Project& project, const TrainingOptions& options) {
    std::cout << training::teachCondition(project, options.condition, cli::progressLine(message("Training"))) << '\n';
    cli::note(message("It is active. 'models apply' analyses the project's radiographs with it."));
}

void applyModels(Project& project, const TrainingOptions& /*options*/) {
    const int count = training::analyseRadiographs(project, training::Which::Outdated,
                                                   cli::progressLine(message("Analysing")), cli::reportFailure);
    std::cout << message("Radiographs analysed: %1.", count) << '\n';
}

const cli::Command trainingCommand([](CLI::App& program) {
    const auto options = std::make_shared<TrainingOptions>();
    const auto add = [options](CLI::App& parent, const char* name, const char* description, Action action) {
        CLI::App* added = parent.add_subcommand(name, description);
        added->add_option("project", options->project, "The project's directory")->required();
        return added->callback([options, action] {
            Project project = Project::open(options->project);
            action(project, *options);
        });
    };

    CLI::App* data = add(program, "dataset", "Write a project's teeth and labels for 'train'", writeData);
    data->add_option("folder", options->target, "The output directory, which is created if it does not exist")
        ->required();
    data->add_flag("--teeth", options->teeth, "Write outlines for 'train segmenter' instead of crops for 'train grid'");
    data->add_option("--side", options->dataSet.side, "The side length of each crop, in pixels")
        ->check(CLI::Range(CropSet::smallestSide, CropSet::largestSide))
        ->capture_default_str();
    data->add_option("--seed", options->dataSet.seed, "The random seed that assigns new patients to splits");
    const auto chooseLayers = [options](const std::vector<std::string>& given) {
        const auto has = [&](const char* layer) { return std::ranges::count(given, layer) > 0; };
        options->dataSet.layers = {has("reviewed"), has("imported"), has("report")};
    };
    data->add_option_function<std::vector<std::string>>("--labels", chooseLayers,
                                                        "Use only these sources of labels, separated by commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"reviewed", "imported", "report"}));

    CLI::App& models = *program.add_subcommand("models", "Compare a project's models, and choose the active ones");
    models.require_subcommand(1);
    add(models, "list", "Compare the shipped and the trained models", listModels);
    CLI::App* use =
        add(models, "use", "Activate a segmenter, or a classifier for the conditions that it assesses", useModel);
    use->add_option("model", options->target, "The model file")->required();
    use->add_option("--conditions", options->conditions,
                    "Restrict it to the conditions with these ids, separated by commas")
        ->delimiter(',')
        ->allow_extra_args(false);
    add(models, "reset", "Reactivate a shipped model", useModel)
        ->add_option("kind", options->kind)
        ->check(CLI::IsMember({"segmenter", "classifier"}))
        ->required();
    add(models, "teach", "Train and activate a model for one condition from a few labelled teeth", teachModel)
        ->add_option("condition", options->condition, "The condition's id")
        ->required();
    add(models, "apply", "Analyse the radiographs that the active models have not yet analysed", applyModels);
    add(models, "uncertain", "List the uncorrected radiographs, the least certain first", listUncertain);
});

} // namespace
} // namespace pantomo
