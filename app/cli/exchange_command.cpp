#include "app/commands/command.h"
#include "core/base/message.h"
#include "core/features/review/export/export_cases.h"
#include "core/features/review/worklist_query.h"
#include "core/formats/tables/csv.h"

#include <iostream>

namespace pantomo {
namespace {

struct ExchangeOptions {
    Path project;
    WorklistQuery query;
    CaseExport exported;
};

const std::map<std::string, CaseStatus> statuses = {{"not-analysed", CaseStatus::NotAnalysed},
                                                    {"not-reviewed", CaseStatus::NotReviewed},
                                                    {"in-progress", CaseStatus::InProgress},
                                                    {"reviewed", CaseStatus::Reviewed},
                                                    {"signed", CaseStatus::Signed},
                                                    {"submitted", CaseStatus::Submitted},
                                                    {"amending", CaseStatus::Amending}};

template <class Value, class Target>
CLI::Option* addChoice(CLI::App& command, const char* name, Target& target, const std::map<std::string, Value>& choices,
                       const char* description) {
    return command
        .add_option_function<std::string>(
            name, [&target, choices](const std::string& chosen) { target = choices.at(chosen); }, description)
        ->check(CLI::IsMember(choices));
}

void addSelection(CLI::App& command, ExchangeOptions& options) {
    command.add_option("project", options.project, "The project's directory")->required();
    command.add_option("--search", options.query.text,
                       "Select the radiographs whose file name, patient or date contains these words");
    addChoice(command, "--status", options.query.status, statuses, "Select the radiographs with this status");
    command.add_option("--finding", options.query.condition,
                       "Select the radiographs on which this condition is predicted or confirmed");
}

std::vector<WorklistRow> selected(Project& project, const WorklistQuery& query) {
    if (!query.condition.empty() && std::ranges::count(project.conditions(), query.condition, &Condition::id) == 0)
        throw Error("the project has no condition '%1'", query.condition);
    const std::vector<WorklistRow> rows = WorklistStore(project).rows();
    std::vector<WorklistRow> chosen;
    for (const std::size_t place : selectRows(rows, query))
        chosen.push_back(rows[place]);
    return chosen;
}

void runList(const ExchangeOptions& options) {
    Project project = Project::open(options.project);
    CsvWriter table({"id", "name", "patient", "date", "status", "uncertainty", "predicted", "confirmed", "synthetic"});
    const auto words = [](const std::string& list) {
        return CLI::detail::find_and_replace(CLI::detail::trim_copy(list), "  ", " ");
    };
    for (const WorklistRow& row : selected(project, options.query))
        table.row(row.id, row.name, row.patient, row.date,
                  std::ranges::find(statuses, row.status, [](const auto& entry) { return entry.second; })->first,
                  row.uncertainty, words(row.predicted), words(row.confirmed), project.isSynthetic());
    std::cout << table.text();
}

void runExport(ExchangeOptions& options) {
    Project project = Project::open(options.project);
    for (const WorklistRow& row : selected(project, options.query))
        options.exported.radiographs.push_back(row.id);
    std::cout << exportCases(project, options.exported, cli::progressLine(message("Exporting")), cli::reportFailure)
              << '\n';
}

const cli::Command listCommand([](CLI::App& program) {
    const auto options = std::make_shared<ExchangeOptions>();
    CLI::App* list = program.add_subcommand("list", "Print a project's worklist as CSV; it names patients");
    addSelection(*list, *options);
    addChoice<WorklistOrder>(*list, "--order", options->query.order,
                             {{"import", WorklistOrder::Imported},
                              {"newest", WorklistOrder::Newest},
                              {"name", WorklistOrder::Name},
                              {"date", WorklistOrder::DateDescending},
                              {"oldest", WorklistOrder::DateAscending},
                              {"patient", WorklistOrder::Patient},
                              {"uncertainty", WorklistOrder::Uncertainty}},
                             "The sort order; by default the order of import");
    list->callback([options] { runList(*options); });
});

const cli::Command exportCommand([](CLI::App& program) {
    const auto options = std::make_shared<ExchangeOptions>();
    CaseExport& request = options->exported;
    CLI::App* command =
        program.add_subcommand("export", "Write a project's teeth, overlay images, reports or DICOM objects");
    addSelection(*command, *options);
    std::map<std::string, ExportFormat> formats;
    for (const ExportFormatInfo& info : exportFormats())
        formats[info.id] = info.format;
    addChoice(*command, "format", request.format, formats,
              "The output format. Reports and DICOM objects identify the patient")
        ->required();
    command->add_option("folder", request.folder, "The output directory, which is created if it does not exist")
        ->required();
    command->add_option("--reader", request.reader, "Export this reader's review of each radiograph that has one");
    command->add_flag("--identified", request.identified, "Keep source file names and the images' margins");
    addChoice<Notation>(*command, "--notation", request.notation,
                        {{"fdi", Notation::Fdi}, {"universal", Notation::Universal}, {"palmer", Notation::Palmer}},
                        "The tooth notation in overlay images and reports; FDI by default");
    command->callback([options] { runExport(*options); });
});

} // namespace
} // namespace pantomo
