#include "app/cli/study_commands.h"
#include "app/commands/command.h"
#include "core/features/agreement/overview.h"
#include "core/features/agreement/tables.h"
#include "core/features/study/lock.h"
#include "core/features/study/study_events.h"

#include <iostream>

namespace pantomo {
namespace {

struct StudyCommandOptions {
    Path project;
    std::string reader;
    Group group = Group::Expert;
    bool flag = false;
    std::string reason;
    std::optional<double> minimumPercent;
    cli::PlanOptions plan;

    Study::Packages packages() const { return flag ? Study::Packages::Abandon : Study::Packages::Keep; }
};

void list(const Path& folder) {
    const Project project = Project::open(folder);
    for (const StudyRecord& record : StudyStore::all(project))
        std::cout << record.name << '\n';
}

void show(Study& study, const StudyCommandOptions& options) {
    if (options.flag) {
        std::cout << protocolJson(study.protocol(), study.history());
        return;
    }
    std::cout << study.protocol().name << '\n' << describeStudy(study) << "\n\n";
    std::cout << progressTable(study).plainText() << '\n' << tables::log(study.history()).plainText();
}

void lock(Study& study, const StudyCommandOptions& options) {
    replacePassphrase(study, options.flag ? std::string() : cli::passphraseFromEnvironment());
}

void addManagement(CLI::App& group) {
    const auto options = std::make_shared<StudyCommandOptions>();
    const auto add = [&](const char* name, const char* help,
                         void (*action)(Study&, const StudyCommandOptions&)) -> CLI::App& {
        return cli::addStudyAction(group, name, help, options, action);
    };
    CLI::App* listing = group.add_subcommand("list", "Name a project's studies");
    listing->add_option("project", options->project, "The project's folder")->required();
    listing->callback([options] { list(options->project); });

    add("show", "Show a study's design, its readers' progress and its log", show)
        .add_flag("--json", options->flag, "Print the protocol as JSON instead");
    CLI::App& adding =
        add("add-reader", "Add an expert or a student", [](Study& study, const StudyCommandOptions& given) {
            study.addReader({given.reader, given.group, given.flag});
        });
    adding.add_option("name", options->reader, "The reader's name")->required();
    cli::addChoice<Group>(adding, "--group", options->group, {"expert", "student"}, "Only experts vote")->required();
    adding.add_flag("--simulated", options->flag, "The answers will not come from a person");
    CLI::App& removing = add("remove-reader", "Remove a reader who has not answered",
                             [](Study& study, const StudyCommandOptions& given) {
                                 study.removeReader(study.readerNamed(given.reader).id, given.packages());
                             });
    removing.add_option("name", options->reader, "The reader's name")->required();
    CLI::App& amending = add("amend", "Change the analysis plan", [](Study& study, const StudyCommandOptions& given) {
        study.amend(given.plan.appliedTo(study.protocol().plan), given.reason,
                    given.minimumPercent.transform([](double percent) { return percent / 100; }));
        for (const std::string& warning : describeMissingModels(study))
            cli::note(warning);
    });
    options->plan.addTo(amending);
    amending
        .add_option("--min-completion", options->minimumPercent,
                    "Closing excludes readers below this percentage of cases")
        ->check(CLI::Range(0.0, 100.0));
    amending.add_option("--reason", options->reason, "For the log; needed after the first answer");
    add("lock", "Lock the reading mode with the passphrase in PANTOMO_PASSPHRASE", lock)
        .add_flag("--remove", options->flag, "Take the lock off instead");
    add("close", "Take no more answers", [](Study& study, const StudyCommandOptions&) {
        study.setClosed(true);
        for (const LogEvent& event : study.findIncompleteReaders())
            cli::note(describeStudyEvent(event));
    });
    add("reopen", "Take answers again", [](Study& study, const StudyCommandOptions&) { study.setClosed(false); });
    CLI::App& deleting = add("delete", "Delete a study that nobody has read",
                             [](Study& study, const StudyCommandOptions& given) { study.remove(given.packages()); });
    for (CLI::App* action : {&removing, &deleting})
        action->add_flag("--abandon-packages", options->flag, "Even if a package is out, whose answers are then lost");
}

const cli::Command studyCommand([](CLI::App& program) {
    CLI::App& study = *program.add_subcommand("study", "Design, run and analyse a reader study");
    study.require_subcommand(1);
    cli::addStudyDesignCommands(study);
    addManagement(study);
    cli::addStudyCaseCommands(study);
    cli::addStudyReadingCommands(study);
    cli::addStudyAdjudicationCommands(study);
    cli::addStudyResultCommands(study);
    cli::addStudyTeachingCommands(study);
});

} // namespace

std::string cli::passphraseFromEnvironment() {
    const char* passphrase = std::getenv("PANTOMO_PASSPHRASE");
    if (passphrase == nullptr || *passphrase == '\0')
        throw Error("put the coordinator's passphrase into the environment variable PANTOMO_PASSPHRASE, or create the "
                    "study with --no-lock");
    return passphrase;
}

} // namespace pantomo
