#include "app/cli/study_commands.h"
#include "core/base/output.h"
#include "core/features/study/adjudication.h"
#include "core/formats/tables/csv.h"
#include "core/project/storage/output_log.h"

#include <iostream>

namespace pantomo {
namespace {

struct AdjudicationOptions {
    Adjudicator adjudicator;
    std::string caseCode;
    std::string condition;
    std::string decision;
    Path cropDirectory;
};

void writeAdjudicationCrops(Study& study, const Adjudication& adjudication, const Path& directory) {
    study.requireReleasedImages();
    OutputDirectory output(directory, {"adjudication-crops", study.project().getUuid(), Privacy::DeIdentified});
    recordOutput(study.project(), "adjudication-crops", directory);
    for (std::size_t index = 0; index < adjudication.getTasks().size(); ++index) {
        const Crop crop = adjudication.getCrop(index);
        if (!crop.png.empty())
            output.write(adjudication.getTasks()[index].caseCode + ".png",
                         std::string(crop.png.begin(), crop.png.end()));
    }
    output.commit();
}

void listTies(Study& study, const AdjudicationOptions& options) {
    const Adjudication adjudication(study, options.adjudicator);
    if (!options.cropDirectory.empty())
        writeAdjudicationCrops(study, adjudication, options.cropDirectory);
    CsvWriter csv({"case", "condition", "present_votes", "absent_votes", "decision"});
    for (const AdjudicationTask& task : adjudication.getTasks())
        csv.row(task.caseCode, adjudication.getBrief().conditions[task.condition].id, task.presentVotes,
                task.absentVotes,
                isDecided(task.decision) ? std::optional(task.decision == Answer::Present) : std::nullopt);
    std::cout << csv.text();
}

void recordDecision(Study& study, const AdjudicationOptions& options) {
    const Answer decision = options.decision == "undecided" ? Answer::None : toAnswer(options.decision == "present");
    adjudicateCase(study, options.caseCode, options.condition, decision, options.adjudicator);
}

} // namespace

void cli::addStudyAdjudicationCommands(CLI::App& study) {
    const auto options = std::make_shared<AdjudicationOptions>();
    CLI::App& listing = addStudyAction(study, "ties", "List the tied cases for an adjudicator, with anonymous votes",
                                       options, listTies);
    listing.add_option("--crops", options->cropDirectory, "Also write their crops to this directory");

    CLI::App& deciding = addStudyAction(study, "adjudicate", "Decide a tied case", options, recordDecision);
    deciding.add_option("case", options->caseCode, "The case code")->required();
    deciding.add_option("condition", options->condition, "The condition's id")->required();
    deciding.add_option("decision", options->decision)
        ->check(CLI::IsMember({"present", "absent", "undecided"}))
        ->required();
    for (CLI::App* command : {&listing, &deciding}) {
        command->add_option("--by", options->adjudicator.name, "The adjudicator's name")->required();
        command->add_flag("--outside", options->adjudicator.isOutside, "The adjudicator is not a reader of the study");
    }
}

} // namespace pantomo
