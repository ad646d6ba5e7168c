#include "core/project/storage/report_state.h"

#include "core/base/ids.h"
#include "core/domain/review_fields.h"

#include <algorithm>
#include <ranges>

namespace pantomo {

ReportState loadReportState(Project& project, const RadiographRecord& record) {
    ReportState state;
    std::string signedIdentity;
    std::map<std::string, Id> lastRevisions;
    std::map<std::string, std::map<std::string, std::pair<Revision, std::string>>> fieldsByPerson;
    for (auto row = project.database().query(
             "SELECT r.id, source, action, r.created, key, value FROM layers l JOIN revisions r ON r.layer = l.id "
             "LEFT JOIN revised_fields ON revision = r.id AND key IN (?2, ?3, ?4, ?5, ?6) WHERE l.radiograph = ?1 "
             "ORDER BY r.id, key DESC",
             record.id, field::signedOff, field::signedFor, field::amending, field::submitted, field::reoriented);
         row.next();) {
        const std::string key = row.text(4);
        const Revision revision{row.integer(0), row.text(1), row.text(2), row.text(3), key == field::signedOff};
        lastRevisions[revision.person] = revision.id;
        auto& fields = fieldsByPerson[revision.person];
        if (row.isNull(5)) {
            fields.erase(key);
            continue;
        }
        fields[key] = {revision, row.text(5)};
        if (revision.signs) { // the descending key order has applied this revision's field::signedFor already
            state.signatures.push_back(revision);
            signedIdentity = fields.contains(field::signedFor) ? fields.at(field::signedFor).second : "";
        }
    }
    for (const auto& [person, fields] : fieldsByPerson) {
        if (!state.isSigned()) {
            if (const auto entry = fields.find(field::submitted);
                entry != fields.end() && (!state.submission || entry->second.first.id > state.submission->id))
                state.submission = entry->second.first;
        } else if (const auto entry = fields.find(field::amending);
                   entry != fields.end() && entry->second.second == std::to_string(state.signatures.back().id)) {
            state.amenders.push_back(person);
        }
    }
    std::ranges::sort(state.amenders, std::greater(), [&](const std::string& person) { return lastRevisions[person]; });
    for (const std::string& person : state.amenders | std::views::reverse)
        if (fieldsByPerson[person].contains(field::reoriented))
            state.reorientedBy = person;
    const std::vector<std::string> signedValues = decodeIdentity(signedIdentity);
    const std::vector<std::string> currentValues = getIdentityValues(record);
    for (const auto& [signedValue, currentValue] : std::views::zip(signedValues, currentValues))
        state.hasIdentityChanged = state.hasIdentityChanged || signedValue != currentValue;
    return state;
}

std::vector<std::string> getIdentityValues(const RadiographRecord& record) {
    std::vector<std::string> values{
        record.patient,   record.patientName, record.date,   record.age ? std::to_string(*record.age) : "",
        record.birthDate, record.sex,         record.issuer, record.accessionNumber,
        record.referrer,  record.indication};
    for (std::string& value : values)
        std::ranges::replace(value, '\n', ' ');
    return values;
}

std::string encodeIdentity(const RadiographRecord& record) {
    return joined(getIdentityValues(record), "\n");
}

std::vector<std::string> decodeIdentity(std::string_view text) {
    return text | std::views::split('\n') | std::ranges::to<std::vector<std::string>>();
}

std::string loadPendingNote(const Project& project, Id radiograph, std::string_view person) {
    auto row = project.database().query("SELECT text FROM pending_notes WHERE radiograph = ? AND person = ?",
                                        radiograph, person);
    return row.next() ? row.text(0) : std::string();
}

void savePendingNote(Project& project, Id radiograph, std::string_view person, std::string_view text) {
    if (text.empty())
        project.database().run("DELETE FROM pending_notes WHERE radiograph = ? AND person = ?", radiograph, person);
    else
        project.database().run("INSERT OR REPLACE INTO pending_notes SELECT id, ?, ? FROM radiographs WHERE id = ?",
                               person, text, radiograph);
}

} // namespace pantomo
