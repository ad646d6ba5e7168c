#include "core/project/storage/report_store.h"

#include "core/base/message.h"

namespace pantomo {
namespace {

const std::string selectReports = "SELECT id, name, text, radiograph, method, problem FROM reports ";

std::vector<ReportRecord> readReports(Statement row) {
    std::vector<ReportRecord> list;
    while (row.next())
        list.push_back({row.integer(0), row.text(1), row.text(2),
                        row.isNull(3) ? std::nullopt : std::optional(row.integer(3)), row.text(4), row.text(5)});
    return list;
}

} // namespace

Id ReportStore::add(std::string_view name, std::string_view text) {
    return database_.insert("INSERT INTO reports (name, text) VALUES (?, ?)", name, text);
}

void ReportStore::replaceText(Id report, std::string_view text) {
    Transaction transaction(database_);
    database_.run("UPDATE reports SET text = ? WHERE id = ?", text, report);
    saveFindings(report, "", "", {});
    transaction.commit();
}

void ReportStore::remove(Id report) {
    database_.run("DELETE FROM reports WHERE id = ?", report);
}

void ReportStore::pair(Id report, Id radiograph) {
    database_.run("UPDATE reports SET radiograph = ? WHERE id = ?", radiograph, report);
}

ReportRecord ReportStore::report(Id id) const {
    std::vector<ReportRecord> found = readReports(database_.query(selectReports + "WHERE id = ?", id));
    if (found.empty())
        throw Error("this report is no longer in the project");
    return std::move(found.front());
}

std::optional<ReportRecord> ReportStore::findByName(std::string_view name) const {
    std::vector<ReportRecord> found = readReports(database_.query(selectReports + "WHERE name = ?", name));
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<ReportRecord> ReportStore::reports() const {
    return readReports(database_.query(selectReports + "ORDER BY id"));
}

std::vector<ReportRecord> ReportStore::reportsOf(Id radiograph) const {
    return readReports(database_.query(selectReports + "WHERE radiograph = ? ORDER BY id", radiograph));
}

void ReportStore::saveFindings(Id report, std::string_view method, std::string_view problem,
                               const std::vector<ToothLabel>& findings) {
    Transaction transaction(database_);
    database_.run("UPDATE reports SET method = ?, problem = ? WHERE id = ?", method, problem, report);
    database_.run("DELETE FROM report_findings WHERE report = ?", report);
    Statement insert = database_.query("INSERT INTO report_findings VALUES (?, ?, ?, ?)");
    for (const ToothLabel& finding : findings)
        insert.bind(report, finding.tooth, finding.condition, finding.evidence).next();
    transaction.commit();
}

void ReportStore::correct(Id report, const ToothLabel& label, bool present) {
    database_.run("INSERT OR REPLACE INTO report_corrections VALUES (?, ?, ?, ?, ?)", report, label.tooth,
                  label.condition, label.evidence, present);
}

std::vector<ReportLabel> ReportStore::labels(Id report) const {
    std::vector<ReportLabel> list;
    Statement row = database_.query(R"(
        SELECT tooth, condition, max(sentence), min(present), max(extracted) FROM (
            SELECT tooth, condition, sentence, 1 AS present, 1 AS extracted FROM report_findings WHERE report = ?1
            UNION ALL SELECT tooth, condition, sentence, present, 0 FROM report_corrections WHERE report = ?1)
        GROUP BY tooth, condition HAVING min(present) OR max(extracted))",
                                    report);
    using enum ReportLabel::State;
    while (row.next())
        list.push_back({{row.smallInteger(0), row.text(1), row.text(2)},
                        report,
                        row.integer(3) == 0   ? Rejected
                        : row.integer(4) == 0 ? Added
                                              : Extracted});
    return list;
}

void ReportStore::withdrawLabels(Id radiograph) {
    database_.run("DELETE FROM layers WHERE radiograph = ? AND kind = 'report'", radiograph);
}

void ReportStore::savePhrases(const std::vector<PhraseCount>& phrases) {
    Transaction transaction(database_);
    database_.run("DELETE FROM report_phrases");
    Statement insert = database_.query("INSERT INTO report_phrases VALUES (?, ?, ?, ?)");
    for (const PhraseCount& phrase : phrases)
        insert.bind(phrase.key, phrase.condition, phrase.text, phrase.count).next();
    transaction.commit();
}

std::vector<PhraseCount> ReportStore::phrases() const {
    std::vector<PhraseCount> list;
    for (auto row = database_.query("SELECT key, text, condition, count FROM report_phrases"); row.next();)
        list.push_back({row.text(0), row.text(1), row.text(2), row.smallInteger(3)});
    return list;
}

void ReportStore::decide(std::string_view key, const std::optional<PhraseDecision>& decision) {
    if (decision)
        database_.run("INSERT OR REPLACE INTO report_decisions VALUES (?, ?, ?)", key, decision->condition,
                      decision->group);
    else
        database_.run("DELETE FROM report_decisions WHERE key = ?", key);
}

PhraseDecisions ReportStore::decisions() const {
    PhraseDecisions all;
    for (auto row = database_.query("SELECT key, condition, merged_into FROM report_decisions"); row.next();)
        all[row.text(0)] = {row.text(1), row.text(2)};
    return all;
}

} // namespace pantomo
