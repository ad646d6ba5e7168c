#include "app/cli/study_reading_options.h"

#include "app/commands/command.h"

#include <algorithm>
#include <ranges>

namespace pantomo::cli {
namespace {

/// Splits "KEY=VALUE" at the first equals sign. Without one, the value is empty.
std::pair<std::string, std::string> splitAssignment(const std::string& text) {
    const std::size_t offset = text.find('=');
    return {text.substr(0, offset), offset == std::string::npos ? std::string() : text.substr(offset + 1)};
}

} // namespace

void ReadingDesignOptions::addTo(CLI::App& command, Protocol& protocol) {
    const auto addRepeatable = [&](const char* name, std::vector<std::string>& target, const char* help) {
        return command.add_option(name, target, help)->allow_extra_args(false);
    };
    addRepeatable("--model", protocol.models,
                  "A model to score, as 'study models' names it; the first one selects the cases [all]");
    addRepeatable("--model-table", modelTables_, "NAME=FILE: your own model's output, by radiograph and tooth");
    command.add_option("--threshold", threshold_, "The lowest probability in a model table that counts as present")
        ->check(CLI::Range(0.0, 1.0))
        ->capture_default_str();
    command.add_flag("--include-training", protocol.sampling.includesTraining,
                     "Also draw from the patients that a model was trained on");
    command.add_flag("--whole-radiographs", hasWholeRadiographs_,
                     "Readers mark the teeth of whole radiographs; --cases then counts radiographs [20]");
    command.add_flag("--whole-image", protocol.view.wholeImage, "Let readers switch from a crop to the whole image");
    addRepeatable("--grades", grades_, "CONDITION or CONDITION=A,B,C: ask for an ordinal grade");
    command.add_option("--confidence", protocol.confidenceLevels, "Ask for a confidence rating with this many levels")
        ->check(CLI::Range(2, 10));
    CLI::Option* arms =
        addRepeatable("--arm", arms_, "NAME, or NAME=MODEL for an aided arm; the first is the baseline");
    command.add_flag("--aided", isAided_, "Two arms: unaided, and aided by the first model")->excludes(arms);
    addRepeatable("--instruction", instructions_, "ARM=TEXT: what readers are told in that arm");
    command.add_option("--washout", protocol.washoutDays, "Days between a reader's sessions")->capture_default_str();
    command.add_flag("--experts-read-arms", protocol.expertsReadArms,
                     "Experts read every arm too, instead of once and unaided");
    command.add_option("--min-completion", minimumPercent_, "Closing excludes readers below this percentage of cases")
        ->check(CLI::Range(0.0, 100.0))
        ->capture_default_str();
}

void ReadingDesignOptions::applyGrades(Protocol& protocol, const Project& project) const {
    const std::vector<Condition> known = project.conditions();
    for (const std::string& option : grades_) {
        const auto [id, names] = splitAssignment(option);
        const auto condition = std::ranges::find(protocol.conditions, id, &Condition::id);
        if (condition == protocol.conditions.end())
            throw Error("the study has no condition '%1'", id);
        condition->grades = names.empty()
                                ? std::ranges::find(known, id, &Condition::id)->grades
                                : names | std::views::split(',') | std::ranges::to<std::vector<std::string>>();
        if (condition->grades.empty())
            throw Error("'%1' has no grades; name them, as in --grades %1=mild,severe", id);
    }
}

void ReadingDesignOptions::applyArms(StudyDesign& design, Project& project) const {
    std::vector<Arm>& arms = design.protocol.arms;
    if (isAided_) {
        const std::vector<std::string> models = resolveModels(project, design);
        if (models.empty())
            throw Error("aided reading needs a model: analyse the radiographs, or give a model table");
        arms = makeAidedArms(models.front());
    }
    for (const std::string& option : arms_) {
        auto [name, model] = splitAssignment(option);
        arms.push_back({std::move(name), std::move(model), {}});
    }
    for (const std::string& option : instructions_) {
        const auto [name, text] = splitAssignment(option);
        const auto arm = std::ranges::find(arms, name, &Arm::name);
        if (arm == arms.end())
            throw Error("the study has no arm '%1'", name);
        arm->instruction = text;
    }
}

void ReadingDesignOptions::applyTo(StudyDesign& design, Project& project) const {
    design.protocol.minimumCompletion = minimumPercent_ / 100;
    design.protocol.caseUnit = hasWholeRadiographs_ ? CaseUnit::Radiograph : CaseUnit::Tooth;
    for (const std::string& option : modelTables_) {
        const auto [name, file] = splitAssignment(option);
        if (file.empty())
            throw Error("--model-table needs NAME=FILE, not '%1'", option);
        design.modelTables.push_back(readModelTable(project, toPath(file), name, threshold_));
        if (const ImportSummary& summary = design.modelTables.back().summary; !summary.isClean())
            note(summary.formatText());
    }
    applyGrades(design.protocol, project);
    applyArms(design, project);
}

} // namespace pantomo::cli
