#pragma once

#include "app/cli/study_options.h"
#include "core/features/study/study.h"

namespace pantomo::cli {

/// Adds `study NAME PROJECT [--study STUDY]`, which runs `action` on that study. `options` is kept alive for it.
template <class Options>
CLI::App& addStudyAction(CLI::App& study, const char* name, const char* help, const std::shared_ptr<Options>& options,
                         void (*action)(Study&, const Options&)) {
    const auto place = std::make_shared<std::pair<Path, std::string>>();
    CLI::App& command = *study.add_subcommand(name, help);
    command.add_option("project", place->first, "The project's directory")->required();
    command.add_option("--study", place->second, "The study's name, if the project has several");
    command.callback([place, options, action] {
        Project project = Project::open(place->first);
        Study chosen = Study::named(project, place->second);
        action(chosen, *options);
    });
    return command;
}

/// The subcommands of `study`, a file for each stage.
void addStudyDesignCommands(CLI::App& study);
void addStudyReadingCommands(CLI::App& study);
void addStudyCaseCommands(CLI::App& study);
void addStudyAdjudicationCommands(CLI::App& study);
void addStudyResultCommands(CLI::App& study);
void addStudyTeachingCommands(CLI::App& study);

/// From PANTOMO_PASSPHRASE, which keeps it out of the list of processes. Throws Error if that is not set.
std::string passphraseFromEnvironment();

} // namespace pantomo::cli
