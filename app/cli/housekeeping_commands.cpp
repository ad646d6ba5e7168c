#include "app/commands/command.h"
#include "core/base/message.h"
#include "core/features/housekeeping/corrections.h"
#include "core/features/housekeeping/erasure.h"
#include "core/project/analysis/engine.h"

#include <iostream>

namespace pantomo {
namespace {

struct RemoveOptions {
    Path project;
    std::optional<std::string> patientId;
    std::optional<std::string> issuer;
    std::vector<Id> radiographs;
    bool isConfirmed = false;
};

void runRemove(const RemoveOptions& options) {
    Project project = Project::open(options.project);
    if (finishPendingErasure(project))
        cli::note(message("An interrupted removal has been completed."));
    const ErasurePlan plan = options.patientId ? planPatientErasure(project, *options.patientId, options.issuer)
                                               : planRadiographRemoval(project, options.radiographs);
    std::cout << plan.formatText() << '\n';
    if (!options.isConfirmed)
        throw Error("nothing was removed; add --yes to remove this for good");
    std::cout << executeErasure(project, plan) << '\n';
}

const cli::Command removeCommand([](CLI::App& program) {
    const auto options = std::make_shared<RemoveOptions>();
    CLI::App* command = program.add_subcommand("remove", "Erase a patient or remove radiographs permanently");
    command->add_option("project", options->project, "The project's directory")->required();
    CLI::App* subject = command->add_option_group("What to remove")->require_option(1);
    CLI::Option* patient = subject->add_option("--patient", options->patientId, "The id of the patient to erase");
    subject->add_option("--radiograph", options->radiographs, "Radiograph numbers, as 'list' prints them");
    command->add_option("--issuer", options->issuer, "The issuer of the patient id")->needs(patient);
    command->add_flag("--yes", options->isConfirmed,
                      "Confirm the removal; without this flag the command only lists what it would remove");
    command->callback([options] { runRemove(*options); });
});

struct CorrectionOptions {
    Path project;
    Id radiograph = 0;
    PatientIdentity patient;
    std::string sex;
    bool isVertical = false;
    bool analysesAgain = false;
    int degrees = 0;
    std::vector<std::array<int, 4>> masks;
};

void addCorrectionCommands(CLI::App& program) {
    const auto options = std::make_shared<CorrectionOptions>();
    CLI::App* group = program.add_subcommand("radiograph", "Reassign, flip, rotate or release a radiograph");
    group->require_subcommand(1);
    const auto addCommand = [&](const char* name, const char* description,
                                const std::function<void(Project&)>& correct) {
        CLI::App* command = group->add_subcommand(name, description);
        command->add_option("project", options->project, "The project's directory")->required();
        command->add_option("radiograph", options->radiograph, "The radiograph's number, as 'list' prints it")
            ->required();
        return command->callback([options, correct] {
            Project project = Project::open(options->project);
            correct(project);
            CaseStore cases(project);
            const RadiographRecord record = cases.radiograph(options->radiograph);
            if (options->analysesAgain)
                cases.saveAnalysis(record.id, Engine(project.folder()).analyse(record.file));
            std::cout << message("%1 was changed.", record.name) << '\n';
        });
    };

    CLI::App* reassign =
        addCommand("reassign", "Move it, with its findings, to another patient", [options](Project& project) {
            reassignRadiograph(project, options->radiograph, options->patient, options->sex);
        });
    reassign->add_option("--patient", options->patient.id, "The patient's id")->required();
    reassign->add_option("--issuer", options->patient.issuer, "The issuer of the patient id");
    reassign->add_option("--name", options->patient.name, "The patient's name, as Family^Given");
    reassign->add_option("--birth-date", options->patient.birthDate, "The birth date, as YYYY-MM-DD");
    reassign->add_option("--sex", options->sex, "The patient's sex")->check(CLI::IsMember({"M", "F", "O"}));

    addCommand("flip", "Exchange left and right, and renumber the teeth", [options](Project& project) {
        reorientRadiograph(project, options->radiograph,
                           options->isVertical ? orientations::verticalFlip : orientations::horizontalFlip);
    })->add_flag("--vertical", options->isVertical, "Exchange top and bottom instead");

    addCommand("rotate", "Turn it clockwise, and renumber the teeth",
               [options](Project& project) {
                   Orientation orientation;
                   for (int degrees = 0; degrees < options->degrees; degrees += 90)
                       orientation = orientation.append(orientations::clockwiseTurn);
                   reorientRadiograph(project, options->radiograph, orientation);
               })
        ->add_option("degrees", options->degrees, "The angle")
        ->required()
        ->check(CLI::IsMember({90, 180, 270}));

    addCommand("release", "Allow it in de-identified outputs after checking it for burned-in text",
               [options](Project& project) {
                   std::vector<Box> areas;
                   areas.reserve(options->masks.size());
                   for (const auto& [x, y, width, height] : options->masks)
                       areas.push_back({x, y, width, height});
                   releaseRadiograph(project, options->radiograph, areas);
               })
        ->add_option("--mask", options->masks, "An area to blank, as X,Y,WIDTH,HEIGHT in pixels; may be repeated")
        ->delimiter(',');

    for (const char* name : {"flip", "rotate"})
        group->get_subcommand(name)->add_flag("--analyse", options->analysesAgain, "Analyse the turned image again");
}

const cli::Command correctionCommands(addCorrectionCommands);

} // namespace
} // namespace pantomo
