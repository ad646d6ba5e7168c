// The commands for one radiograph's report and for reader accounts.
#include "app/cli/case_editing.h"
#include "app/commands/command.h"
#include "core/base/ids.h"
#include "core/domain/tooth_geometry.h"
#include "core/features/review/accounts.h"
#include "core/features/review/comparison.h"
#include "core/features/review/measurements.h"
#include "core/features/review/report_pdf.h"
#include "core/formats/tables/csv.h"

#include <QScopeGuard>
#include <iostream>
#include <nlohmann/json.hpp>

#if __has_include(<termios.h>)
#include <termios.h>
#include <unistd.h>
#endif

namespace pantomo {
namespace {

struct CaseOptions {
    Path project;
    Id radiograph = 0;
    Id prior = 0;
    std::string reader;
    std::string notation = "fdi";
    std::string form;
    std::optional<std::string> letterhead;
    std::string reason;
    std::string accountName;
    std::string role;
    bool isJson = false;
    bool changesPassphrase = false;
};

const std::vector<std::string> caseNotationIds = {"fdi", "universal", "palmer"};
const std::vector<std::string> reportFormIds = {"by-tooth", "numbered"};

/// Reads one line from standard input, without echo on a terminal. Arguments would show in the process list.
std::string readAccountPassphrase(const std::string& prompt) {
#if __has_include(<termios.h>)
    termios original{};
    const bool isTerminal = tcgetattr(STDIN_FILENO, &original) == 0;
    const auto restoreEcho = qScopeGuard([&] {
        if (isTerminal)
            tcsetattr(STDIN_FILENO, TCSANOW, &original);
    });
    if (isTerminal) {
        termios silent = original;
        silent.c_lflag &= ~static_cast<tcflag_t>(ECHO);
        tcsetattr(STDIN_FILENO, TCSANOW, &silent);
    }
#endif
    cli::note(prompt);
    std::string line;
    if (!std::getline(std::cin, line))
        throw Error("No passphrase was given on standard input.");
    if (line.ends_with('\r'))
        line.pop_back();
    return line;
}

void authenticateReader(Project& project, const std::string& reader) {
    const AccountStore accounts(project);
    if (accounts.hasAccounts())
        accounts.authenticate(reader, readAccountPassphrase(message("Passphrase of %1:", reader)));
    else if (accounts.isAccountRequired(reader))
        throw Error("This project has more than one reader, so signing needs an account. See 'accounts add'.");
}

nlohmann::ordered_json convertChangesToJson(const std::vector<ReportChange>& changes) {
    auto json = nlohmann::ordered_json::array();
    for (const auto& [subject, oldValue, newValue] : changes)
        json.push_back({{"subject", subject}, {"old", oldValue}, {"new", newValue}});
    return json;
}

nlohmann::ordered_json convertReportToJson(const CaseReport& report, const CaseDocument& document) {
    using Json = nlohmann::ordered_json;
    const ReportText& text = report.text;
    Json json = {{"radiograph", report.record.id},
                 {"patient", report.record.patient},
                 {"patient_name", report.record.patientName},
                 {"synthetic", report.isSynthetic},
                 {"author", report.author},
                 {"drafted_by", report.draftedBy},
                 {"signed_at", report.signedAt.empty() ? Json() : Json(report.signedAt)},
                 {"verified", report.isVerified},
                 {"cautions", report.cautions},
                 {"dentition", text.dentition},
                 {"teeth", Json::array()},
                 {"charting", nlohmann::ordered_json::parse(formatChartingJson(report.review))},
                 {"notes", text.notes},
                 {"annotations", Json::array()},
                 {"impression", text.impression},
                 {"recommendations", text.recommendations},
                 {"addenda", Json::array()},
                 {"unsigned_changes", convertChangesToJson(report.unsignedChanges)},
                 {"proposed_angulations", Json::array()}};
    for (const auto& [tooth, findings] : text.teeth)
        json["teeth"].push_back({{"tooth", toothClassName(tooth)}, {"text", findings}});
    const std::map<int, Annotation> annotations = readAnnotations(report.review);
    const auto spacing = annotations.empty() ? std::nullopt : loadRadiograph(report.record.file).spacing;
    for (const auto& [number, annotation] : annotations) {
        const auto value = measureAnnotation(annotation, spacing);
        const char* unit = annotation.kind == AnnotationKind::Angle ? "degree" : spacing ? "mm" : "pixel";
        Json entry = Json::parse(encodeAnnotation(annotation));
        entry.update(
            {{"number", number}, {"value", value ? Json(*value) : Json()}, {"unit", value ? Json(unit) : Json()}});
        json["annotations"].push_back(entry);
    }
    for (const Addendum& addendum : report.addenda)
        json["addenda"].push_back({{"author", addendum.author},
                                   {"signed_at", addendum.signedAt},
                                   {"reason", addendum.reason},
                                   {"changes", convertChangesToJson(addendum.changes)}});
    for (const int tooth : {18, 28, 38, 48})
        if (const auto proposal = proposeAngulation(document.teeth(), tooth))
            json["proposed_angulations"].push_back({{"tooth", tooth},
                                                    {"angulation", describe(proposal->angulation)},
                                                    {"degrees", proposal->degrees},
                                                    {"reference_tooth", proposal->referenceTooth}});
    return json;
}

void runCaseShow(const CaseOptions& options) {
    Project project = Project::open(options.project);
    const CaseDocument document(project, options.radiograph, options.reader, CaseDocument::Mode::Export);
    const CaseReport report = buildCaseReport(project, document, fromId<Notation>(options.notation, caseNotationIds));
    if (options.isJson)
        std::cout << convertReportToJson(report, document).dump(2, ' ', false, nlohmann::json::error_handler_t::replace)
                  << '\n';
    else
        std::cout << formatPlainText(report, options.form.empty() ? loadReportSettings(project).isNumbered
                                                                  : options.form == "numbered");
}

void runCaseCompare(const CaseOptions& options) {
    Project project = Project::open(options.project);
    const CaseDocument current(project, options.radiograph, options.reader, CaseDocument::Mode::Export);
    const std::vector<RadiographRecord> priors = CaseStore(project).earlierRadiographs(current.record());
    if (priors.empty())
        throw Error("Radiograph %1 has no earlier radiograph of the same patient.", options.radiograph);
    if (options.prior != 0 && !std::ranges::contains(priors, options.prior, &RadiographRecord::id))
        throw Error("Radiograph %1 is not an earlier radiograph of the same patient.", options.prior);
    const CaseDocument prior(project, options.prior != 0 ? options.prior : priors.front().id, options.reader,
                             CaseDocument::Mode::Export);
    CsvWriter table({"prior", "tooth", "condition", "change", "earlier", "now"});
    for (const ToothChange& change : compareCases(prior, current, project.conditions()))
        table.row(prior.record().id, toothClassName(change.finding.tooth), change.finding.condition,
                  describe(change.kind), change.priorText, change.currentText);
    std::cout << table.text();
}

void runCaseSign(const CaseOptions& options) {
    Project project = Project::open(options.project);
    authenticateReader(project, options.reader);
    CaseDocument document(project, options.radiograph, options.reader);
    if (document.getStage() == ReportStage::Draft && document.review() == Review())
        throw Error("%1 has no draft of radiograph %2 to sign.", options.reader, options.radiograph);
    document.signOff(options.reason);
    std::cout << formatPlainText(buildCaseReport(project, document, Notation::Fdi),
                                 loadReportSettings(project).isNumbered);
}

void runCaseAmend(const CaseOptions& options) {
    Project project = Project::open(options.project);
    authenticateReader(project, options.reader);
    CaseDocument document(project, options.radiograph, options.reader);
    if (!document.isLocked())
        throw Error("The report of radiograph %1 is not locked.", options.radiograph);
    document.amend();
}

void runCaseSettings(const CaseOptions& options) {
    Project project = Project::open(options.project);
    ReportSettings settings = loadReportSettings(project);
    if (options.letterhead || !options.form.empty()) {
        settings.letterhead = options.letterhead.value_or(settings.letterhead);
        settings.isNumbered = options.form.empty() ? settings.isNumbered : options.form == "numbered";
        saveReportSettings(project, settings);
    }
    std::cout << reportFormIds.at(settings.isNumbered ? 1 : 0) << '\n' << settings.letterhead << '\n';
}

void runAccountsList(const CaseOptions& options) {
    Project project = Project::open(options.project);
    CsvWriter table({"name", "role"});
    for (const Account& account : AccountStore(project).loadAccounts())
        table.row(account.name, idOf(account.role, getReaderRoleIds()));
    std::cout << table.text();
}

void runAccountsAdd(const CaseOptions& options) {
    Project project = Project::open(options.project);
    AccountStore accounts(project);
    if (accounts.hasAccounts() && options.reader.empty())
        throw Error("Name the consultant who adds the account with --reader.");
    if (accounts.hasAccounts())
        authenticateReader(project, options.reader);
    accounts.addAccount({options.accountName, fromId<ReaderRole>(options.role, getReaderRoleIds())},
                        readAccountPassphrase(message("New passphrase of %1:", options.accountName)), options.reader);
}

void runAccountsSet(const CaseOptions& options) {
    Project project = Project::open(options.project);
    AccountStore accounts(project);
    accounts.authenticate(options.reader, readAccountPassphrase(message("Passphrase of %1:", options.reader)));
    if (options.changesPassphrase)
        accounts.setPassphrase(options.accountName,
                               readAccountPassphrase(message("New passphrase of %1:", options.accountName)),
                               options.reader);
    if (!options.role.empty())
        accounts.setRole(options.accountName, fromId<ReaderRole>(options.role, getReaderRoleIds()), options.reader);
}

CLI::App* addProjectSubcommand(CLI::App& parent, const char* name, const char* description,
                               const std::shared_ptr<CaseOptions>& options, void (*run)(const CaseOptions&)) {
    CLI::App* command = parent.add_subcommand(name, description);
    command->add_option("project", options->project, "The project's folder")->required();
    command->callback([options, run] { run(*options); });
    return command;
}

const cli::Command caseCommand([](CLI::App& program) {
    const auto options = std::make_shared<CaseOptions>();
    CLI::App* group = program.add_subcommand("case", "Show, edit, compare, sign or amend one radiograph's report")
                          ->require_subcommand(1);
    const auto addCaseSubcommand = [&](const char* name, const char* description, void (*run)(const CaseOptions&)) {
        CLI::App* command = addProjectSubcommand(*group, name, description, options, run);
        command->add_option("radiograph", options->radiograph, "The radiograph's id, as 'list' prints it")->required();
        return command;
    };
    CLI::App* show = addCaseSubcommand("show", "Print the report; it identifies the patient", runCaseShow);
    show->add_option("--reader", options->reader, "Whose draft, if the report is not signed");
    show->add_option("--notation", options->notation, "For tooth numbers; FDI unless given")
        ->check(CLI::IsMember(caseNotationIds));
    show->add_option("--form", options->form, "The form of the findings; the project's unless given")
        ->check(CLI::IsMember(reportFormIds));
    show->add_flag("--json", options->isJson,
                   "Print JSON, with verdicts, charting, measurements and proposed third-molar angulations");
    CLI::App* compare =
        addCaseSubcommand("compare", "Print what changed since a prior radiograph as CSV", runCaseCompare);
    compare->add_option("--prior", options->prior, "The prior's id; the patient's latest earlier one unless given");
    compare->add_option("--reader", options->reader, "Whose draft, if the report is not signed");
    CLI::App* sign = addCaseSubcommand("sign", "Sign, countersign or submit a draft, or sign an addendum", runCaseSign);
    sign->add_option("--reader", options->reader, "Who signs; a passphrase is read from standard input")->required();
    sign->add_option("--reason", options->reason, "The reason for an addendum");
    addCaseSubcommand("amend", "Unlock a signed report, or withdraw a submitted draft", runCaseAmend)
        ->add_option("--reader", options->reader, "Who amends; a passphrase is read from standard input")
        ->required();
    addCaseEditingCommands(*group, [](Project& project, const std::string& reader) {
        if (AccountStore(project).hasAccounts())
            authenticateReader(project, reader);
    });
    CLI::App* settings = addProjectSubcommand(*group, "settings", "Print or set the reports' form and letterhead",
                                              options, runCaseSettings);
    settings->add_option("--letterhead", options->letterhead, "Lines of text; the first is the name of the practice");
    settings->add_option("--form", options->form, "The form of the findings")->check(CLI::IsMember(reportFormIds));
});

const cli::Command accountsCommand([](CLI::App& program) {
    const auto options = std::make_shared<CaseOptions>();
    CLI::App* group =
        program.add_subcommand("accounts", "Manage readers' accounts; passphrases are read from standard input")
            ->require_subcommand(1);
    addProjectSubcommand(*group, "list", "Print the accounts as CSV", options, runAccountsList);
    CLI::App* add = addProjectSubcommand(*group, "add", "Add an account; the first must be a consultant's", options,
                                         runAccountsAdd);
    CLI::App* set =
        addProjectSubcommand(*group, "set", "Change an account's role or passphrase", options, runAccountsSet);
    for (CLI::App* command : {add, set}) {
        command->add_option("name", options->accountName, "The name that reports are signed with")->required();
        command->add_option("--role", options->role, "A resident drafts; a consultant signs")
            ->check(CLI::IsMember(getReaderRoleIds()))
            ->required(command == add);
        command->add_option("--reader", options->reader, "Who makes the change; their passphrase is read first")
            ->required(command == set);
    }
    set->add_flag("--passphrase", options->changesPassphrase, "Read a new passphrase");
});

} // namespace
} // namespace pantomo
