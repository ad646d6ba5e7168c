#include "core/features/reports/archive.h"

#include "core/base/message.h"
#include "core/domain/fdi.h"
#include "core/domain/stored_text.h"
#include "core/features/reports/pairing.h"
#include "core/features/reports/report_files.h"
#include "core/features/reports/settings.h"
#include "core/project/storage/case_store.h"

#include "core/features/reports/pipeline.h"
#include <algorithm>
#include <ranges>
#include <set>

namespace pantomo::reports {
namespace {

std::vector<ToothLabel> inOrder(std::vector<ToothLabel> labels) {
    const auto key = [](const ToothLabel& label) { return std::tie(label.tooth, label.condition); };
    std::ranges::stable_sort(labels, {}, key);
    labels.erase(std::ranges::unique(labels, {}, key).begin(), labels.end());
    return labels;
}

/// Ignores whitespace, which differs between file formats and releases.
bool isSameText(std::string_view first, std::string_view second) {
    const auto visible = std::views::filter([](unsigned char byte) { return byte > ' '; });
    return std::ranges::equal(first | visible, second | visible);
}

} // namespace

ImportSummary Archive::import(const std::vector<Path>& paths, bool replace, const Progress& progress) {
    using enum ImportSummary::Outcome;
    constexpr auto unit = ImportSummary::Unit::Report;
    ImportSummary summary;
    const std::vector<ReportFile> files = readReportFiles(paths, summary, progress);
    Transaction transaction(project_.database());
    std::set<std::string_view> names;
    for (const ReportText& report : files | std::views::transform(&ReportFile::reports) | std::views::join) {
        const bool isRepeatedName = !names.insert(report.name).second;
        const std::optional<ReportRecord> existing = store_.findByName(report.name);
        if (!existing) {
            store_.add(report.name, report.text);
            summary.addImported(unit);
        } else if (isSameText(existing->text, report.text)) {
            summary.add(unit, Skipped, message("already in the project"), report.name);
        } else if (replace && !isRepeatedName) {
            store_.replaceText(existing->id, report.text);
            publish(existing->radiograph);
            summary.addImported(unit);
        } else {
            summary.add(unit, Failed,
                        message("the project has another report of this name; rename this one, or remove the other"),
                        report.name);
        }
    }
    transaction.commit();
    return summary;
}

void Archive::pair(Id report, Id radiograph) {
    Transaction transaction(project_.database());
    const std::optional<Id> before = store_.report(report).radiograph;
    store_.pair(report, radiograph);
    publish(before);
    publish(radiograph);
    transaction.commit();
}

void Archive::pairByName() {
    for (const auto& [report, match] : matchByName(store_.reports(), CaseStore(project_).radiographs()))
        if (match.radiograph)
            store_.pair(report, *match.radiograph);
}

ImportSummary Archive::pairByTable(const Path& table) {
    ImportSummary summary;
    const auto rows = readPairTable(table, summary);
    const auto fail = [&](const std::string& reason, const std::string& name) {
        summary.add(ImportSummary::Unit::Row, ImportSummary::Outcome::Failed, reason, name);
    };
    Transaction transaction(project_.database());
    const NameIndex reports(store_.reports());
    const NameIndex radiographs(CaseStore(project_).radiographs());
    for (const auto& [reportName, radiographName] : rows) {
        const std::vector<Id> report = reports.find(reportName);
        const std::vector<Id> radiograph = radiographs.find(radiographName);
        if (report.size() != 1) {
            fail(message("the project has %1 reports of this name", report.size()), reportName);
        } else if (radiograph.size() != 1) {
            fail(message("the project has %1 radiographs of this name", radiograph.size()), radiographName);
        } else {
            pair(report.front(), radiograph.front());
            summary.addImported(ImportSummary::Unit::Row);
        }
    }
    transaction.commit();
    return summary;
}

void Archive::remove(Id report) {
    Transaction transaction(project_.database());
    const std::optional<Id> radiograph = store_.report(report).radiograph;
    store_.remove(report);
    publish(radiograph);
    transaction.commit();
}

ImportSummary Archive::label(const std::string& agreedHost, const Progress& progress) {
    struct Reading {
        std::vector<ToothLabel> findings;
        std::string problem;
    };
    Settings settings = Settings::of(project_);
    settings.endpoint.agreedHost = agreedHost;
    const std::vector<ReportRecord> reports = store_.reports();
    std::map<std::string_view, Reading> readings; // by text, since another window may change the reports meanwhile
    std::size_t done = 0;
    const auto heartbeat = [&] { progress(done, reports.size()); };
    Pipeline pipeline(settings, project_.folder() / "lexicon", project_.folder() / "replies.sqlite", store_.decisions(),
                      heartbeat);
    pipeline.extractor().surveyNumbering({std::from_range, reports | std::views::transform(&ReportRecord::text)},
                                         heartbeat);
    for (; done < reports.size(); ++done) {
        heartbeat();
        try {
            readings[reports[done].text].findings = pipeline.extractor().extract(reports[done].text);
            if (pipeline.extractor().isNumberingAssumed())
                throw Unreadable(getAmbiguousNumberingProblem());
        } catch (const Unreadable& problem) {
            readings[reports[done].text] = {{}, problem.what()};
        }
    }
    heartbeat();
    Transaction transaction(project_.database());
    const std::vector<PhraseCount> phrases = pipeline.extractor().phrases();
    adoptConditions(phrases);
    store_.savePhrases(phrases);
    pairByName();
    ImportSummary summary;
    std::set<std::optional<Id>> radiographs;
    for (const ReportRecord& report : store_.reports()) {
        if (const auto reading = readings.find(report.text); reading != readings.end()) {
            const auto& [findings, problem] = reading->second;
            store_.saveFindings(report.id, pipeline.method(), problem, findings);
            if (!problem.empty() && store_.labels(report.id).empty())
                summary.add(ImportSummary::Unit::Report, ImportSummary::Outcome::Failed,
                            message("Its labels are unknown: %1", translateTerm(problem)), report.name);
        }
        radiographs.insert(report.radiograph);
    }
    for (const std::optional<Id> radiograph : radiographs)
        publish(radiograph);
    transaction.commit();
    return summary;
}

bool Archive::needsNumberingChoice() const {
    return !Settings::of(project_).numbering &&
           std::ranges::contains(store_.reports(), getAmbiguousNumberingProblem(), &ReportRecord::problem);
}

/// A project's own lexicon files may name conditions that it does not have yet.
void Archive::adoptConditions(const std::vector<PhraseCount>& phrases) {
    std::set<std::string> known = {""};
    for (const Condition& condition : project_.conditions())
        known.insert(condition.id);
    for (const PhraseCount& phrase : phrases)
        if (known.insert(phrase.condition).second)
            project_.addCondition({phrase.condition, phrase.text, ""});
}

void Archive::publish(std::optional<Id> radiograph) {
    if (!radiograph)
        return;
    const std::vector<ReportRecord> reports = store_.reportsOf(*radiograph);
    std::vector<ToothLabel> labels;
    bool known = !reports.empty();
    for (const ReportRecord& report : reports) {
        const std::vector<ReportLabel> own = store_.labels(report.id);
        // A report that could not be read counts once a person has entered its labels.
        known = known && !report.method.empty() && (report.problem.empty() || !own.empty());
        std::ranges::copy_if(own, std::back_inserter(labels), &ReportLabel::counts);
    }
    CaseStore cases(project_);
    labels = inOrder(std::move(labels));
    const auto published = cases.labels(*radiograph, LabelSource::Report);
    if (known && published && inOrder(*published) == labels)
        return;
    store_.withdrawLabels(*radiograph);
    if (known)
        cases.saveLabels(*radiograph, LabelSource::Report, reports.back().method, labels);
}

void Archive::correct(Id report, const std::optional<ToothLabel>& wrong, const std::optional<ToothLabel>& right) {
    if (right && right->tooth != 0 && !fdi::isValid(right->tooth))
        throw Error("%1 is not an FDI tooth number", right->tooth);
    Transaction transaction(project_.database());
    if (wrong)
        store_.correct(report, *wrong, false);
    if (right)
        store_.correct(report, *right, true);
    publish(store_.report(report).radiograph);
    transaction.commit();
}

void Archive::merge(const std::vector<PhraseCount>& phrases) {
    const std::string& condition = std::ranges::max_element(phrases, {}, &PhraseCount::condition)->condition;
    Transaction transaction(project_.database());
    for (const PhraseCount& phrase : phrases) {
        if (!phrase.condition.empty() && phrase.condition != condition)
            throw Error("'%1' and '%2' are different conditions; mark the phrases as one of them instead",
                        phrase.condition, condition);
        if (phrase.condition.empty())
            store_.decide(phrase.key, PhraseDecision{condition, phrases.front().key});
    }
    transaction.commit();
}

void Archive::mark(const std::vector<std::string>& phrases, const std::string& condition) {
    if (!condition.empty() && std::ranges::count(project_.conditions(), condition, &Condition::id) == 0)
        throw Error("the project has no condition '%1'", condition);
    Transaction transaction(project_.database());
    for (const std::string& key : phrases)
        store_.decide(key, PhraseDecision{condition});
    transaction.commit();
}

std::string Archive::promote(const std::vector<std::string>& phrases, const std::string& name) {
    std::string id;
    for (const Token& token : tokenize(name))
        if (token.kind != Token::Kind::Mark)
            id += (id.empty() ? "" : "_") + token.text;
    Transaction transaction(project_.database());
    if (std::ranges::any_of(id, [](unsigned char byte) { return byte >= 0x80; })) // not in Latin letters
        id = "condition_" + std::to_string(project_.conditions().size() + 1);
    project_.addCondition({id, name, ""});
    mark(phrases, id);
    transaction.commit();
    return id;
}

void Archive::forgetDecisions(const std::vector<std::string>& phrases) {
    Transaction transaction(project_.database());
    for (const std::string& key : phrases)
        store_.decide(key, std::nullopt);
    transaction.commit();
}

} // namespace pantomo::reports
