#include "app/commands/command.h"
#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/domain/stored_text.h"
#include "core/features/reports/archive.h"
#include "core/features/reports/overview.h"
#include "core/features/reports/report_files.h"
#include "core/features/reports/scoring.h"
#include "core/features/reports/settings.h"
#include "core/features/reports/training_set.h"

#include "core/features/reports/pipeline.h"
#include <QStandardPaths>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>
#include <ranges>

namespace pantomo::reports {
namespace {

using Json = nlohmann::ordered_json;

/// What was not given keeps the project's setting, or the default.
struct ReportsOptions {
    Path project;
    std::vector<Path> paths;
    Path folder;
    Path pairs;
    Path lexicon;
    std::optional<std::string> numbering, linking, method, url, model;
    std::optional<int> threshold;
    std::string agreedHost;
    std::vector<std::string> phrases;
    std::string condition, newCondition;
    bool replace = false;
    bool json = false;

    Settings over(Settings settings) const {
        if (numbering)
            settings.numbering = parseNumbering(*numbering);
        if (linking)
            settings.linking = linking == "paper" ? Linking::Paper : Linking::Clauses;
        if (method || url || model)
            settings.useModel = method != "lexicon";
        settings.endpoint.url = url.value_or(settings.endpoint.url);
        settings.endpoint.model = model.value_or(settings.endpoint.model);
        settings.endpoint.agreedHost = agreedHost;
        if (const std::string host = settings.useModel ? getRecipientHost(settings.endpoint) : "";
            !host.empty() && agreedHost.empty())
            throw Error("Reports hold patient data, and %1 is another machine. To send them there, add --send-to %1",
                        host);
        return settings;
    }

    Pipeline pipeline() const {
        const Settings settings = over({});
        const Path cache = pathFromQt(QStandardPaths::writableLocation(QStandardPaths::CacheLocation));
        if (settings.useModel)
            createPrivateDirectory(cache);
        return {settings, lexicon, cache / "replies.sqlite", {}, [] {}};
    }
};

/// A file's name need not be UTF-8.
std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json toJson(const ToothLabel& label) {
    return {{"tooth", label.tooth == 0 ? Json() : Json(label.tooth)},
            {"condition", label.condition},
            {"text", label.evidence}};
}

void printLabel(const std::string& name, const ToothLabel& label) {
    std::cout << name << '\t' << (label.tooth == 0 ? "?" : std::to_string(label.tooth)) << '\t' << label.condition
              << '\t' << label.evidence << '\n';
}

void printReport(const Path& file, const ReportText& report, const std::vector<ToothLabel>& labels,
                 const ReportsOptions& options, bool isNumberingAssumed, bool first) {
    if (!options.json) {
        for (const ToothLabel& label : labels)
            printLabel(report.name, label);
        return;
    }
    Json entry = {{"file", toUtf8(file)}, {"findings", Json::array()}};
    if (report.isTableRow)
        entry["report"] = report.name;
    if (isNumberingAssumed)
        entry["numbering_assumed"] = true;
    for (const ToothLabel& label : labels)
        entry[label.tooth == 0 ? "without_tooth" : "findings"].push_back(toJson(label));
    std::cout << (first ? "\n" : ",\n") << dump(entry);
}

/// Failures give exit status 1 and name every item.
void printImportSummary(const ImportSummary& summary) {
    for (const ImportSummary::Entry& entry : summary.getEntries())
        if (entry.outcome == ImportSummary::Outcome::Failed)
            for (const std::string& item : entry.items)
                cli::reportFailure(item + ": " + entry.reason);
    const auto& entries = summary.getEntries();
    const bool isSingleFailure =
        entries.size() == 1 && entries.front().count == 1 && summary.has(ImportSummary::Outcome::Failed);
    if (!entries.empty() && !isSingleFailure)
        cli::note(summary.formatText());
}

void runExtract(const ReportsOptions& options) {
    Pipeline pipeline = options.pipeline();
    ImportSummary summary;
    const std::vector<ReportFile> files =
        readReportFiles(options.paths, summary, cli::progressLine(message("Importing")));
    std::vector<std::string_view> texts;
    for (const ReportFile& file : files)
        texts.append_range(file.reports | std::views::transform(&ReportText::text));
    pipeline.extractor().surveyNumbering(texts);
    const Progress progress = cli::progressLine(message("Reading reports"));
    std::cout << (options.json ? "[" : "");
    std::size_t doneCount = 0;
    std::size_t printedCount = 0;
    try {
        for (const ReportFile& file : files) {
            for (const ReportText& report : file.reports) {
                progress(doneCount++, texts.size());
                try {
                    const std::vector<ToothLabel> labels = pipeline.extractor().extract(report.text);
                    const bool isNumberingAssumed = pipeline.extractor().isNumberingAssumed();
                    printReport(file.path, report, labels, options, isNumberingAssumed, printedCount++ == 0);
                    if (isNumberingAssumed)
                        summary.add(ImportSummary::Unit::Report, ImportSummary::Outcome::Warning,
                                    message("its tooth numbers could be FDI or Universal, and are printed as FDI; "
                                            "choose the numbering with --numbering"),
                                    report.name);
                } catch (const Unreadable& problem) {
                    summary.add(ImportSummary::Unit::Report, ImportSummary::Outcome::Failed,
                                message("Its labels are unknown: %1", translateTerm(problem.what())), report.name);
                }
            }
        }
    } catch (const Error& error) {
        cli::reportFailure(error.what()); // a failed server would fail for the remaining reports too
    }
    progress(texts.size(), texts.size());
    std::cout << (options.json ? "\n]\n" : "") << std::flush;
    if (!summary.isClean()) {
        summary.addImported(ImportSummary::Unit::Report, printedCount);
        printImportSummary(summary);
    }
}

void runScore(const ReportsOptions& options) {
    Pipeline pipeline = options.pipeline();
    const Score score = scoreTable(options.paths.front(), pipeline.extractor());
    for (const std::string& error : score.errors)
        std::cout << error << '\n';
    std::cout << message("Items: %1. Labels found: %2, missed: %3, spurious: %4. F1: %5", score.items, score.found,
                         score.missed, score.spurious,
                         score.f1() ? std::format("{:.3f}", *score.f1()) : message("undefined"))
              << '\n';
}

void printSummary(Project& project) {
    const Overview overview = survey(project, noProgress);
    for (const LooseEnd& end : overview.looseEnds)
        std::cout << end.name << ": " << end.text << '\n';
    std::cout << overview.summary() << '\n';
}

void runReportImport(const ReportsOptions& options) {
    Project project = options.paths.empty() ? Project::open(options.project) : Project::openOrCreate(options.project);
    options.over(Settings::of(project)).save(project);
    Archive archive(project);
    ImportSummary summary = archive.import(options.paths, options.replace, cli::progressLine(message("Importing")));
    try {
        if (!options.pairs.empty())
            summary.merge(archive.pairByTable(options.pairs));
        summary.merge(archive.label(options.agreedHost, cli::progressLine(message("Reading reports"))));
    } catch (const Error&) {
        printImportSummary(summary); // the import is already saved
        throw;
    }
    printImportSummary(summary);
    printSummary(project);
}

void runLabels(const ReportsOptions& options) {
    Project project = Project::open(options.project);
    const Progress progress = cli::progressLine(message("Listing"));
    const InLanguage english; // the loose ends go into the JSON
    const Overview overview = survey(project, progress);
    Json all = {{"synthetic", project.isSynthetic()}, {"labels", Json::array()}, {"loose_ends", Json::array()}};
    for (const ReportLabel& label : overview.labels) {
        const ReportRecord& report = overview.reports.at(label.report);
        if (!label.counts())
            continue;
        if (!options.json)
            printLabel(report.name, label);
        Json& entry = all["labels"].emplace_back(toJson(label));
        entry["report"] = report.name;
        entry["radiograph"] = report.radiograph ? Json(overview.radiographNames.at(*report.radiograph)) : Json();
        entry["corrected"] = label.state == ReportLabel::State::Added;
    }
    for (const LooseEnd& end : overview.looseEnds)
        all["loose_ends"].push_back({{"kind", kindId(end.kind)}, {"name", end.name}, {"text", end.text}});
    std::cout << (options.json ? dump(all) + '\n' : "");
}

void runPhrases(const ReportsOptions& options) {
    Project project = Project::open(options.project);
    const ReportStore store(project);
    Json all = Json::array();
    for (const PhraseGroup& group : groupPhrases(store.phrases(), store.decisions(),
                                                 options.threshold.value_or(Settings::of(project).threshold))) {
        Json& entry = all.emplace_back(
            Json{{"name", group.name}, {"count", group.count}, {"condition", !group.condition.empty()}});
        if (!options.json)
            std::cout << group.count << '\t' << group.name << (group.condition.empty() ? "" : message(" (condition)"))
                      << '\n';
        for (const PhraseCount& variant : group.variants) {
            entry["variants"].push_back({{"text", variant.text}, {"count", variant.count}});
            if (!options.json && (group.variants.size() > 1 || !group.condition.empty()))
                std::cout << '\t' << variant.count << '\t' << variant.text << '\n';
        }
    }
    std::cout << (options.json ? dump(all) + '\n' : "");
}

void runMark(const ReportsOptions& options) {
    Project project = Project::open(options.project);
    options.over(Settings::of(project));
    const std::vector<PhraseCount> known = ReportStore(project).phrases();
    std::vector<PhraseCount> phrases;
    std::vector<std::string> keys;
    for (const std::string& phrase : options.phrases) {
        const auto found =
            std::ranges::find(known, fold(phrase), [](const PhraseCount& count) { return fold(count.text); });
        if (found == known.end())
            throw Error("'%1' is not among the project's phrases; see: reports phrases --threshold 0", phrase);
        phrases.push_back(*found);
        keys.push_back(found->key);
    }
    Archive archive(project);
    if (!options.newCondition.empty())
        archive.promote(keys, options.newCondition);
    else if (!options.condition.empty())
        archive.mark(keys, options.condition == "none" ? "" : options.condition);
    else
        archive.merge(phrases);
    archive.label(options.agreedHost, cli::progressLine(message("Reading reports")));
    printSummary(project);
}

void exportReportLabels(const ReportsOptions& options) {
    Project project = Project::open(options.project);
    std::cout << writeTrainingSet(project, options.folder, cli::progressLine(message("Writing"))) << '\n';
}

void addConsent(CLI::App* command, ReportsOptions& options) {
    command->add_option("--send-to", options.agreedHost,
                        "Agree to send reports to this host, if it is another machine");
}

void addReadingOptions(CLI::App* command, ReportsOptions& options) {
    command
        ->add_option("--numbering", options.numbering, "Of teeth in the reports; by default the numbers in them decide")
        ->check(CLI::IsMember({"auto", "fdi", "universal"}));
    command->add_option("--linking", options.linking, "'paper' gives every tooth of an item every condition of it")
        ->check(CLI::IsMember({"clauses", "paper"}));
    command->add_option("--method", options.method, "What finds the phrases; the lexicon by default")
        ->check(CLI::IsMember({"lexicon", "model"}));
    command->add_option("--url", options.url,
                        std::string("Of an OpenAI-compatible API; ") + localEndpoint +
                            " by default. A key comes from $" + keyVariable);
    command->add_option("--model", options.model, "The language model's name, if the server has several");
    addConsent(command, options);
}

const cli::Command reportsCommand([](CLI::App& program) {
    const auto options = std::make_shared<ReportsOptions>();
    CLI::App* reports = program.add_subcommand("reports", "Turn written reports into tooth labels");
    reports->require_subcommand(1);
    const auto add = [&](const char* name, const char* description, void (*run)(const ReportsOptions&)) {
        return reports->add_subcommand(name, description)->callback([options, run] { run(*options); });
    };
    const auto inProject = [&](CLI::App* subcommand) {
        subcommand->add_option("project", options->project, "The project's folder")->required();
        return subcommand;
    };
    constexpr const char* files =
        ".txt, .docx, .odt, .rtf, .pdf or .html reports, folders of them, or .csv or .xlsx tables";

    CLI::App* extract = add("extract", "Print the labels of reports, with no project", runExtract);
    extract->add_option("files", options->paths, files)->required();
    CLI::App* score = add("score", "Compare with the expected labels of a table's items", runScore);
    score->add_option("table", options->paths, "With the columns text and findings")->required()->expected(1);
    CLI::App* import =
        inProject(add("import", "Add reports to a project, pair them and extract all labels", runReportImport));
    import->add_option("files", options->paths, files);
    import->add_option("--pairs", options->pairs, "A table with the columns report and radiograph");
    import->add_flag("--replace", options->replace, "Let a report replace an earlier one of its name");
    CLI::App* labels = inProject(add("labels", "Print a project's labels with their sentences", runLabels));
    CLI::App* phrases = inProject(add("phrases", "Print a project's frequent phrases", runPhrases));
    phrases->add_option("--threshold", options->threshold, "Only those that occur more often; 150 by default")
        ->check(CLI::NonNegativeNumber);
    CLI::App* mark = inProject(add("mark", "Merge phrases or say what they mean, and extract again", runMark));
    mark->add_option("phrases", options->phrases, "As `reports phrases` prints them")->required();
    CLI::Option* condition =
        mark->add_option("--condition", options->condition, "The id of the condition that they mean, or 'none'");
    mark->add_option("--new-condition", options->newCondition, "The name of a condition to add for them")
        ->excludes(condition);
    addConsent(mark, *options);
    inProject(add("export", "Write a project's teeth and report labels for 'train classifier'", exportReportLabels))
        ->add_option("folder", options->folder, "Gets teeth.json and labels.csv")
        ->required();

    for (CLI::App* reading : {extract, score, import})
        addReadingOptions(reading, *options);
    for (CLI::App* loose : {extract, score})
        loose->add_option("--lexicon", options->lexicon, "A folder of more lexicon files")
            ->check(CLI::ExistingDirectory);
    for (CLI::App* listing : {extract, labels, phrases})
        listing->add_flag("--json", options->json, "Print JSON");
});

} // namespace
} // namespace pantomo::reports
