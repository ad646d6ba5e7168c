#include "app/commands/command.h"
#include "core/base/ids.h"
#include "core/formats/tables/csv.h"
#include "core/project/storage/condition_store.h"

#include <format>
#include <iostream>

namespace pantomo {
namespace {

struct ConditionOptions {
    Path project;
    std::string id;
    std::optional<std::string> name;
    std::optional<std::string> definition;
    std::optional<std::vector<std::string>> aliases;
    std::optional<std::vector<std::string>> grades;
    std::optional<std::string> colour;
    std::optional<bool> isStudyDefault;
};

Condition applyConditionOptions(Condition condition, const ConditionOptions& options) {
    condition.name = options.name.value_or(condition.name);
    condition.definition = options.definition.value_or(condition.definition);
    condition.aliases = options.aliases.value_or(condition.aliases);
    condition.grades = options.grades.value_or(condition.grades);
    std::erase(condition.aliases, "");
    std::erase(condition.grades, "");
    condition.isStudyDefault = options.isStudyDefault.value_or(condition.isStudyDefault);
    if (options.colour) {
        const std::string digits = options.colour->substr(options.colour->starts_with('#') ? 1 : 0);
        if (digits.size() != 6 || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
            throw CLI::ValidationError(message("'%1' is not a colour of the form RRGGBB", *options.colour));
        condition.colour = static_cast<std::uint32_t>(std::stoul(digits, nullptr, 16));
    }
    return condition;
}

void addConditionOptions(CLI::App& command, ConditionOptions& options) {
    const auto addList = [&](const char* name, std::optional<std::vector<std::string>>& target,
                             const char* description) {
        command.add_option_function<std::vector<std::string>>(
            name, [&target](const auto& values) { target = values; }, description);
    };
    command.add_option("--definition", options.definition, "What readers are told to look for");
    addList("--aliases", options.aliases, "Other names that label files use for it; \"\" for none");
    addList("--grades", options.grades, "The names of its ordinal grades, the mildest first; \"\" for none");
    command.add_option("--colour", options.colour, "The condition's colour, as RRGGBB");
    command
        .add_option_function<std::string>(
            "--study-default", [&options](const std::string& value) { options.isStudyDefault = value == "yes"; },
            "Whether a new study asks about it unless told otherwise")
        ->check(CLI::IsMember({"yes", "no"}));
}

void printConditions(const ConditionOptions& options) {
    CsvWriter table({"id", "name", "key", "colour", "study_default", "grades", "aliases", "definition"});
    for (const Condition& condition : Project::open(options.project).conditions())
        table.row(condition.id, condition.name, condition.key, std::format("#{:06X}", condition.colour),
                  condition.isStudyDefault, joined(condition.grades, "; "), joined(condition.aliases, "; "),
                  condition.definition);
    std::cout << table.text();
}

void editCondition(const ConditionOptions& options) {
    Project project = Project::open(options.project);
    ConditionStore store(project);
    const ConditionCatalog catalog = store.load();
    const Condition* condition = catalog.findById(options.id);
    if (condition == nullptr)
        throw Error("the project has no condition '%1'", options.id);
    store.update(applyConditionOptions(*condition, options));
}

const cli::Command conditionsCommand([](CLI::App& program) {
    const auto options = std::make_shared<ConditionOptions>();
    CLI::App* conditions = program.add_subcommand("conditions", "List, add, rename and define a project's conditions");
    conditions->require_subcommand(1);
    const auto addSubcommand = [&](const char* name, const char* description) {
        CLI::App* command = conditions->add_subcommand(name, description);
        command->add_option("project", options->project, "The project's directory")->required();
        return command;
    };
    addSubcommand("list", "Print the conditions as CSV")->callback([options] { printConditions(*options); });

    CLI::App* add = addSubcommand("add", "Add a condition and print its id");
    add->add_option("name", options->name, "The condition's name")->required();
    add->add_option("--id", options->id, "Its id in files and commands; derived from the name by default");
    addConditionOptions(*add, *options);
    add->callback([options] {
        const Condition condition = applyConditionOptions({options->id}, *options);
        Project project = Project::openOrCreate(options->project);
        std::cout << ConditionStore(project).add(condition) << '\n';
    });

    CLI::App* edit = addSubcommand("edit", "Rename or define a condition; its id and labels stay");
    edit->add_option("id", options->id, "The condition's id")->required();
    edit->add_option("--name", options->name, "The condition's new name");
    addConditionOptions(*edit, *options);
    edit->callback([options] { editCondition(*options); });
});

} // namespace
} // namespace pantomo
