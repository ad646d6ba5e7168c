#include "app/commands/command.h"
#include "core/base/message.h"
#include "core/formats/annotations/annotation_format.h"
#include "core/formats/tables/csv.h"
#include "core/project/import/labels/class_table.h"
#include "core/project/import/labels/import_labels.h"
#include "core/project/import/labels/quadrant_check.h"
#include "core/project/storage/condition_store.h"

#include <iostream>

namespace pantomo {
namespace {

struct LabelImportOptions {
    Path project;
    LabelImport request;
    Path classTable;
    std::string numbering = "fdi";
    bool listsClasses = false;
};

void runLabelImport(LabelImportOptions& options) {
    LabelImport& request = options.request;
    const LabelledSet set = readLabelledSet(request.source, request.dataSet);
    const ConditionCatalog catalog = Project::isProject(options.project)
                                         ? loadConditionCatalog(Project::open(options.project))
                                         : ConditionCatalog::getBuiltIn();
    if (!options.classTable.empty())
        request.mapping = readClassTable(options.classTable, catalog);
    request.mapping.numbering = options.numbering == "universal" ? Notation::Universal : Notation::Fdi;
    const ClassInterpreter interpreter(set, catalog, request.mapping);
    if (options.listsClasses) {
        std::cout << formatClassTable(interpreter.getRows());
        if (!interpreter.getNumberingError().empty())
            cli::note(interpreter.getNumberingError());
        return;
    }
    Project project = Project::openOrCreate(options.project);
    std::cout << formatLabelSummary(
                     importLabels(project, request, set, cli::progressLine(message("Importing")), cli::reportFailure))
              << '\n';
    if (std::ranges::any_of(interpreter.getRows(), [&](const ClassRow& row) {
            return row.count > 0 && row.meaning == ClassMeaning() && !request.mapping.newConditions.contains(row.name);
        }))
        cli::note(
            message("To map the remaining classes, edit the table from --list-classes and pass it as --classes."));
    if (!listNumberingDoubts(project).empty())
        cli::note(message("Confirm or swap the contradicting quadrants with 'pantomo-cli quadrants'."));
}

const cli::Command labelImportCommand([](CLI::App& program) {
    const auto options = std::make_shared<LabelImportOptions>();
    LabelImport& request = options->request;
    CLI::App* command = program.add_subcommand("import-labels", "Add a data set's labels, or a model's results");
    command->add_option("project", options->project, "The project's directory, which is created if it does not exist")
        ->required();
    command->add_option("labels", request.source, "A label file or directory")->required();
    command->footer([] { return AnnotationFormat::getImportHelp(); });
    command->add_option("--images", request.images, "The images' directory, if they are not where the labels say");
    command->add_option("--data-set", request.dataSet, "For a list of COCO results: the COCO file that it refers to");
    command->add_option("--model", request.model, "Import as the predictions of an outside model with this name");
    command->add_option("--threshold", request.minScore, "The outside model's minimum score")
        ->check(CLI::Range(0.0, 1.0))
        ->capture_default_str();
    command->add_flag("--list-classes", options->listsClasses,
                      "Import nothing; print each class with its count and meaning as CSV");
    command->add_option(
        "--classes", options->classTable,
        "A table with the columns class and meaning: an FDI number, a condition, new, new: NAME, or skip");
    command->add_option("--numbering", options->numbering, "The tooth numbering of the class names")
        ->check(CLI::IsMember({"fdi", "universal"}))
        ->capture_default_str();
    command->callback([options] { runLabelImport(*options); });
});

struct QuadrantOptions {
    Path project;
    std::string source;
    bool confirms = false;
    bool swaps = false;
};

void runQuadrants(const QuadrantOptions& options) {
    Project project = Project::open(options.project);
    std::vector<NumberingDoubt> doubts = listNumberingDoubts(project);
    std::erase_if(
        doubts, [&](const NumberingDoubt& doubt) { return !options.source.empty() && doubt.source != options.source; });
    if (!options.confirms && !options.swaps) {
        CsvWriter table({"source", "jaws", "radiographs"});
        for (const NumberingDoubt& doubt : doubts)
            table.row(doubt.source,
                      doubt.upperJaw && doubt.lowerJaw ? "both"
                      : doubt.upperJaw                 ? "upper"
                                                       : "lower",
                      doubt.radiographs.size());
        std::cout << table.text();
        return;
    }
    if (doubts.empty())
        throw Error("no imported tooth numbers await confirmation");
    if (doubts.front().source != doubts.back().source)
        throw Error("several label files await confirmation; choose one with --source");
    std::size_t resolvedCount = 0;
    for (const NumberingDoubt& doubt : doubts)
        resolvedCount +=
            resolveNumberingDoubt(project, doubt, options.swaps ? NumberingDecision::Swap : NumberingDecision::Confirm,
                                  cli::progressLine(message("Saving")), cli::reportFailure);
    std::cout << message("Radiographs released for training and studies: %1.", resolvedCount) << '\n';
}

const cli::Command quadrantsCommand([](CLI::App& program) {
    const auto options = std::make_shared<QuadrantOptions>();
    CLI::App* command = program.add_subcommand(
        "quadrants", "List, confirm or swap imported quadrants that contradict the images' sides");
    command->add_option("project", options->project, "The project's directory")->required();
    command->add_option("--source", options->source, "Only the label file or outside model with this name");
    CLI::Option* confirm = command->add_flag("--confirm", options->confirms, "Keep the numbers as they are");
    command->add_flag("--swap", options->swaps, "Swap left and right in the contradicting jaws")->excludes(confirm);
    command->callback([options] { runQuadrants(*options); });
});

} // namespace
} // namespace pantomo
