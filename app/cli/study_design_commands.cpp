#include "app/cli/study_commands.h"
#include "app/cli/study_reading_options.h"
#include "app/commands/command.h"
#include "core/base/loose_text.h"
#include "core/features/agreement/overview.h"
#include "core/features/agreement/precision.h"
#include "core/features/study/creation.h"
#include "core/features/study/radiograph_index.h"
#include "core/features/study/study_events.h"
#include "core/formats/tables/csv.h"
#include "core/project/storage/case_store.h"

#include <iostream>

namespace pantomo {
namespace {

struct CreateOptions {
    Path project;
    StudyDesign design;
    std::vector<std::string> conditions;
    std::vector<std::string> experts;
    std::vector<std::string> students;
    Path picks;
    cli::ReadingDesignOptions reading;
    const CLI::App* command = nullptr;
    cli::PlanOptions plan;
    bool noLock = false;
    bool dryRun = false;
};

struct PlanningOptions {
    SimulatedDesign design;
    cli::PlanOptions plan;
};

std::vector<ToothPick> readPicks(const Path& file, Project& project) {
    const ColumnNames imageNames = {"radiograph", "image", "file"};
    const ColumnNames toothNames = {"tooth", "fdi"};
    TableReader table(file, {imageNames, toothNames});
    const CaseStore store(project);
    const RadiographIndex radiographs(project);
    std::vector<ToothPick> picks;
    while (table.next()) {
        const std::string_view name = table.cell(table.column(imageNames));
        const std::string_view tooth = table.cell(table.column(toothNames));
        const std::vector<Id> matches = radiographs.find(name);
        if (matches.size() != 1)
            throw table.rowError(message("the project has %1 radiographs named '%2'", matches.size(), name));
        const Id radiograph = matches.front();
        const std::vector<Tooth> teeth = store.currentTeeth(radiograph).value_or(Analysis()).teeth;
        const auto found = std::ranges::find(teeth, parseNumber(tooth).value_or(0), &Tooth::number);
        if (found == teeth.end())
            throw table.rowError(message("'%1' has no tooth '%2'", name, tooth));
        picks.push_back({radiograph, found->number});
    }
    return picks;
}

StudyDesign designFrom(const CreateOptions& options, Project& project) {
    StudyDesign design = options.design;
    Protocol& protocol = design.protocol;
    protocol.conditions = withKeys(project.conditions());
    for (const std::string& id : options.conditions)
        if (std::ranges::find(protocol.conditions, id, &Condition::id) == protocol.conditions.end())
            throw Error("the project has no condition '%1'", id);
    std::erase_if(protocol.conditions, [&](const Condition& condition) {
        return options.conditions.empty() ? !condition.isStudyDefault
                                          : !std::ranges::contains(options.conditions, condition.id);
    });
    options.reading.applyTo(design, project);
    protocol.plan = options.plan.appliedTo({.primary = makeDefaultPrimary(protocol)});
    const auto isGiven = [&](const char* option) { return options.command->count(option) > 0; };
    protocol.hasAutomaticQuorum = !isGiven("--quorum");
    if (protocol.caseUnit == CaseUnit::Radiograph && !isGiven("--cases"))
        protocol.sampling.randomCases = defaultRadiographCount;
    if (!isGiven("--sampling"))
        protocol.sampling.method = isGiven("--cases") ? SamplingMethod::Random : getDefaultMethod(project, design);
    if (!isGiven("--split"))
        protocol.sampling.split = getDefaultSplit(project);
    if (protocol.sampling.split == "all")
        protocol.sampling.split.clear();
    if (!design.cropFolder.empty())
        protocol.sampling.method = SamplingMethod::CropFolder;
    if (!options.picks.empty()) {
        protocol.sampling.method = SamplingMethod::HandPicked;
        design.picks = readPicks(options.picks, project);
    }
    return design;
}

void printPrecision(const SimulatedDesign& design, const AnalysisPlan& plan) {
    std::cout
        << precisionTable(design, expectPrecision(design, plan, cli::progressLine(message("Simulating")))).plainText();
}

void create(const CreateOptions& options) {
    const bool needsTeeth = options.design.cropFolder.empty();
    Project project = needsTeeth ? Project::open(options.project) : Project::openOrCreate(options.project);
    StudyDesign design = designFrom(options, project);
    std::vector<Rater> people;
    for (const auto& [names, group] : {std::pair(&options.experts, Group::Expert), {&options.students, Group::Student}})
        for (const std::string& name : *names)
            people.push_back({name, group});
    if (options.dryRun) {
        const Selection selection = drawCases(project, design, cli::progressLine(message("Drawing the cases")));
        std::cout << message("Cases: %1.", selection.cases.size()) << '\n';
        for (const LogEvent& shortfall : selection.shortfalls)
            std::cout << describeStudyEvent(shortfall) << '\n';
        for (const LogEvent& note : completeProtocol(project, design, selection).notes)
            std::cout << describeStudyEvent(note) << '\n';
        printPrecision(designLike(selection, people), getExpectedPlan(design.protocol, people));
        return;
    }
    if (!options.noLock)
        design.passphrase = cli::passphraseFromEnvironment();
    std::cout << describeStudy(createStudy(project, design, people, cli::progressLine(message("Creating")))) << '\n';
}

void addSamplingOptions(CLI::App& command, CreateOptions& options) {
    Sampling& sampling = options.design.protocol.sampling;
    CLI::Option* method =
        cli::addChoice<SamplingMethod>(command, "--sampling", sampling.method, {"model_errors", "random", "stratified"},
                                       "How the teeth are drawn [model_errors with labels and a model, else random]");
    CLI::Option* picks = command.add_option("--picks", options.picks, "Instead, a table of teeth: radiograph,tooth");
    picks->excludes(method);
    command.add_option("--crops", options.design.cropFolder, "Instead, a folder of ready-made crops")
        ->excludes(method, picks);
    const auto count = [&](const char* name, int& target, const char* help) {
        command.add_option(name, target, help)->check(CLI::NonNegativeNumber)->capture_default_str();
    };
    count("--true-positives", sampling.truePositives, "For each condition, with model_errors");
    count("--false-positives", sampling.falsePositives, "For each condition, with model_errors");
    count("--false-negatives", sampling.falseNegatives, "For each condition, with model_errors");
    count("--cases", sampling.randomCases, "With random");
    count("--per-condition", sampling.perCondition, "With stratified");
    count("--without-findings", sampling.withoutFindings, "With stratified");
    count("--repeats", options.design.protocol.repeats, "Cases that each reader sees twice, unannounced");
    count("--practice", options.design.protocol.practice, "Further cases, shown first and not scored");
    command.add_option("--split", sampling.split, "The radiographs to draw from [test if there is one, else all]")
        ->check(CLI::IsMember({"test", "validation", "train", "all"}));
    cli::addChoice<LabelChoice>(command, "--labels", sampling.labels, labelChoiceIds(), "Whose labels count [any]");
}

void addCreate(CLI::App& study) {
    const auto options = std::make_shared<CreateOptions>();
    Protocol& protocol = options->design.protocol;
    CLI::App& command = *study.add_subcommand("create", "Draw the cases of a new study");
    command.add_option("project", options->project, "The project's folder")->required();
    command.add_option("name", protocol.name, "The study's name")->required();
    command.add_option("--conditions", options->conditions, "Their ids [the project's usual ones]")->delimiter(',');
    command.add_option("--expert", options->experts, "An expert's name; give it once for each")
        ->allow_extra_args(false);
    command.add_option("--student", options->students, "A student's name")->allow_extra_args(false);
    addSamplingOptions(command, *options);
    options->reading.addTo(command, protocol);
    options->command = &command;
    command.add_flag("--show-tooth-number", protocol.view.toothNumber, "Tell readers the FDI number");
    command.add_flag("!--no-guide", protocol.view.guide, "Hide the definitions and synthetic examples");
    options->plan.addTo(command);
    command.add_flag("--no-lock", options->noLock, "Do not lock the reading mode with PANTOMO_PASSPHRASE");
    command.add_flag("--dry-run", options->dryRun, "Only show the shortfalls and the expected intervals");
    command.callback([options] { create(*options); });
}

void addPlan(CLI::App& study) {
    const auto options = std::make_shared<PlanningOptions>();
    SimulatedDesign& design = options->design;
    CLI::App& command = *study.add_subcommand("plan", "Simulate how wide a study's intervals will be");
    const auto number = [&](const char* name, auto& target, const char* help, double least, double most) {
        command.add_option(name, target, help)->check(CLI::Range(least, most))->capture_default_str();
    };
    number("--cases", design.cases, "Cases", 2, 100000);
    number("--conditions", design.conditions, "Conditions", 1, 100);
    number("--model-conditions", design.modelConditions, "Those that the model assesses; 0 for no model", 0, 100);
    number("--experts", design.experts, "Experts", 0, 100);
    number("--students", design.students, "Students", 0, 100);
    number("--prevalence", design.prevalence, "The share of cases that have each condition", 0.001, 0.999);
    options->plan.addTo(command);
    command.callback(
        [options] { printPrecision(options->design, options->plan.appliedTo({.primary = PrimaryComparison()})); });
}

} // namespace

void cli::addStudyDesignCommands(CLI::App& study) {
    addPlan(study);
    addCreate(study);
}

} // namespace pantomo
