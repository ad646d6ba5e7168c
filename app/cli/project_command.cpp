#include "app/commands/command.h"
#include "core/base/message.h"
#include "core/features/maintenance/project_check.h"
#include "core/project/backup/backup.h"

#include <iostream>

namespace pantomo {
namespace {

struct ProjectOptions {
    Path project;
    Path backup;
};

void runBackup(const ProjectOptions& options) {
    Project project = Project::open(options.project);
    std::cout << backUpProject(project, options.backup, cli::progressLine(message("Backing up")), cli::reportFailure)
              << '\n';
}

void runRestore(const ProjectOptions& options) {
    restoreProject(options.backup, options.project, cli::progressLine(message("Restoring")));
    std::cout << message("The project is in %1.", options.project) << '\n';
}

void runCheck(const ProjectOptions& options) {
    Project project = Project::open(options.project);
    const ProjectCheck check = checkProject(project, cli::progressLine(message("Checking")));
    for (const std::string& problem : check.problems)
        cli::reportFailure(problem);
    std::cout << check.summary() << '\n';
}

const cli::Command projectCommand([](CLI::App& program) {
    const auto options = std::make_shared<ProjectOptions>();
    CLI::App* project = program.add_subcommand("project", "Back up, restore or check a project")->require_subcommand(1);

    CLI::App* backup = project->add_subcommand("backup", "Write a project to one file, even while it is in use");
    backup->add_option("project", options->project, "The project's directory")->required();
    backup
        ->add_option("file", options->backup,
                     "The backup to write, such as clinic.pantomo-backup; only an earlier backup is replaced")
        ->required();
    backup->callback([options] { runBackup(*options); });

    CLI::App* restore = project->add_subcommand("restore", "Make a project from a backup");
    restore->add_option("file", options->backup, "The backup file")->required();
    restore->add_option("folder", options->project, "A new or empty directory")->required();
    restore->callback([options] { runRestore(*options); });

    CLI::App* check = project->add_subcommand("check", "Read every record and image, and list those that are damaged");
    check->add_option("project", options->project, "The project's directory")->required();
    check->callback([options] { runCheck(*options); });
});

} // namespace
} // namespace pantomo
