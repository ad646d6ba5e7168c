#include "core/project/storage/case_reviews.h"

#include "core/domain/tooth_matching.h"
#include "core/project/storage/blind_outlining.h"
#include "core/project/storage/case_masks.h"
#include "core/project/storage/case_worklist.h"
#include "core/project/storage/report_state.h"

#include <algorithm>

namespace pantomo {
namespace {

const std::string revisionsOfRadiograph = "revisions r JOIN layers l ON l.id = r.layer AND l.radiograph = ?1";
const std::string signs = "EXISTS (SELECT 1 FROM revised_fields WHERE revision = r.id AND key = 'signed')";

/// The last value of each key. Beside max(), SQLite takes the other columns from the row that has the maximum.
std::string lastValues(const std::string& table, const std::string& keys, const std::string& value) {
    return "SELECT " + keys + ", " + value + ", max(r.id) FROM " + revisionsOfRadiograph + " JOIN " + table +
           " ON revision = r.id WHERE source = ?2 AND r.id <= ?3 GROUP BY " + keys + " HAVING " + value + " NOT NULL";
}

std::optional<std::string> firstText(Statement rows) {
    return rows.next() ? std::optional(rows.text(0)) : std::nullopt;
}

} // namespace

Review ReviewStore::load(Id radiograph, std::string_view person, Id upTo) const {
    const RadiographRecord record = CaseStore(project_).radiograph(radiograph);
    // Fixing the last revision first keeps the three queries consistent while another window writes.
    upTo = std::min(upTo, project_.database().integer("SELECT max(id) FROM revisions").value_or(0));
    const auto query = [&](const std::string& sql) { return project_.database().query(sql, radiograph, person, upTo); };
    Review review;
    for (auto row = query(lastValues("revised_teeth", "tooth", "runs")); row.next();)
        review.teeth[row.smallInteger(0)] = maskFromBlob(row.blob(1), record.width, record.height);
    for (auto row = query(lastValues("revised_verdicts", "tooth, condition", "verdict")); row.next();)
        review.verdicts[{row.smallInteger(0), row.text(1)}] = verdictFromId(row.text(2));
    for (auto row = query(lastValues("revised_fields", "key", "value")); row.next();)
        review.fields[row.text(0)] = row.text(1);
    return review;
}

void ReviewStore::append(Id radiograph, std::string_view person, std::string_view action, const ReviewPatch& patch) {
    Database& database = project_.database();
    Transaction transaction(database);
    const RadiographRecord record = CaseStore(project_).radiograph(radiograph);
    database.run("INSERT OR IGNORE INTO layers (radiograph, kind, source) VALUES (?, 'person', ?)", radiograph, person);
    const Id revision = database.insert("INSERT INTO revisions (layer, action) SELECT id, ? FROM layers "
                                        "WHERE radiograph = ? AND kind = 'person' AND source = ?",
                                        action, radiograph, person);
    insertRevisionRows(database, revision, patch, record.width, record.height);
    WorklistStore(project_).refresh(radiograph);
    transaction.commit();
}

void ReviewStore::rename(std::string_view person, std::string_view newName) {
    project_.database().run("UPDATE OR IGNORE pending_notes SET person = ? WHERE person = ?", newName, person);
    project_.database().run(
        "UPDATE OR IGNORE layers SET source = ? WHERE kind = 'person' AND source = ? AND NOT EXISTS "
        "(SELECT 1 FROM revisions r WHERE r.layer = layers.id AND " +
            signs + ")",
        newName, person);
}

std::vector<Revision> ReviewStore::history(Id radiograph) const {
    std::vector<Revision> list;
    for (auto row = project_.database().query("SELECT r.id, source, action, r.created, " + signs + " FROM " +
                                                  revisionsOfRadiograph + " ORDER BY r.id",
                                              radiograph);
         row.next();)
        list.push_back({row.integer(0), row.text(1), row.text(2), row.text(3), row.integer(4) != 0});
    return list;
}

std::optional<std::string> ReviewStore::leadReviewer(Id radiograph) const {
    std::vector<std::string> people;
    for (auto row = project_.database().query(
             "SELECT source, max(r.id) FROM " + revisionsOfRadiograph + " GROUP BY source ORDER BY 2 DESC", radiograph);
         row.next();)
        people.push_back(row.text(0));
    if (people.size() <= 1)
        return people.empty() ? std::nullopt : std::optional(people.front());
    const ReportState state = loadReportState(project_, CaseStore(project_).radiograph(radiograph));
    if (state.isSigned())
        return state.signatures.back().person;
    if (state.submission)
        return state.submission->person;
    const auto author =
        std::ranges::find_if(people, [&](const std::string& person) { return load(radiograph, person) != Review(); });
    return author != people.end() ? *author : people.front();
}

std::optional<std::string> ReviewStore::lastToOutline(Id radiograph) const {
    const auto hasField = [](const std::string& key) {
        return "((SELECT value FROM revisions later JOIN revised_fields ON revision = later.id WHERE later.layer = "
               "l.id "
               "AND key = '" +
               key + "' ORDER BY later.id DESC) NOT NULL)";
    };
    // Unfinished blind outlines may lack most teeth, which training would learn as background.
    static const std::string query = "SELECT source FROM " + revisionsOfRadiograph +
                                     " WHERE EXISTS (SELECT 1 FROM revised_teeth WHERE revision = r.id) AND " +
                                     hasField(field::ownTeeth) + " AND (NOT " + hasField(field::outlinedBlind) +
                                     " OR " + hasField(field::outlinesFinished) + " OR " + hasField(field::signedOff) +
                                     ") ORDER BY r.id DESC";
    return firstText(project_.database().query(query, radiograph));
}

void insertRevisionRows(Database& database, Id revision, const ReviewPatch& patch, int width, int height) {
    for (const auto& [tooth, mask] : patch.teeth)
        database.run("INSERT INTO revised_teeth VALUES (?, ?, ?)", revision, tooth,
                     mask ? std::optional(maskToBlob(*mask, width, height)) : std::nullopt);
    for (const auto& [finding, verdict] : patch.verdicts)
        database.run("INSERT INTO revised_verdicts VALUES (?, ?, ?, ?)", revision, finding.tooth, finding.condition,
                     verdict ? std::optional(verdictId(*verdict)) : std::nullopt);
    for (const auto& [key, value] : patch.fields)
        database.run("INSERT INTO revised_fields VALUES (?, ?, ?)", revision, key, value);
}

Analysis reviewedTeeth(const RadiographRecord& record, const Review& review, const std::vector<Analysis>& modelLayers) {
    Analysis analysis{record.width, record.height};
    for (const auto& [id, mask] : review.teeth) {
        Tooth& tooth = analysis.teeth.emplace_back(id, mask);
        for (const Analysis& layer : modelLayers)
            if (const Tooth* predicted = findTooth(layer, id); predicted != nullptr && predicted->mask == mask)
                tooth.score = predicted->score; // the person has left this one as it was
    }
    attachPredictions(analysis, modelLayers);
    if (!modelLayers.empty()) {
        const Analysis& own = modelLayers.back();
        analysis.caution = own.caution == Caution::MixedDentition || review.teeth.empty() ? own.caution : Caution::None;
    }
    return analysis;
}

} // namespace pantomo
