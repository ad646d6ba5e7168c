#include "core/project/storage/study_store.h"

#include "core/base/ids.h"

namespace pantomo {
namespace {

const std::string selectStudies = "SELECT id, name, protocol, passphrase, frozen, closed FROM studies ";

StudyRecord studyFrom(const Statement& row) {
    return {row.integer(0), row.text(1), row.text(2), row.text(3), row.text(4), row.text(5)};
}

std::vector<Response> readResponses(Statement row) {
    std::vector<Response> responses;
    while (row.next())
        responses.push_back({row.integer(0), row.integer(1), row.integer(2) != 0, decodeAnswers(row.text(3)),
                             decodeNumbers<double>(row.text(4)), row.smallInteger(5), row.text(6), row.text(7),
                             decodeNumbers<int>(row.text(8)), decodeNumbers<double>(row.text(9)), row.integer(10)});
    return responses;
}

const std::string selectResponses = "SELECT reader, study_case, repeat, answers, probabilities, milliseconds, token, "
                                    "arm, grades, confidences, id FROM study_responses ";

} // namespace

std::vector<StudyRecord> StudyStore::all(const Project& project) {
    std::vector<StudyRecord> records;
    for (auto row = project.database().query(selectStudies + "ORDER BY id"); row.next();)
        records.push_back(studyFrom(row));
    return records;
}

Id StudyStore::create(Project& project, const StudyRecord& record) {
    if (project.database().integer("SELECT 1 FROM studies WHERE name = ?", record.name))
        throw Error("the project already has a study '%1'", record.name);
    return project.database().insert("INSERT INTO studies (name, protocol, passphrase) VALUES (?, ?, ?)", record.name,
                                     record.protocol, record.passphrase);
}

std::optional<Id> StudyStore::readerOfTask(const Project& project, std::string_view token) {
    return project.database().integer("SELECT reader FROM study_tasks WHERE token = ?", token);
}

std::optional<Id> StudyStore::studyOfReader(const Project& project, Id reader) {
    return project.database().integer("SELECT study FROM study_readers WHERE id = ?", reader);
}

StudyRecord StudyStore::record() const {
    auto row = database_.query(selectStudies + "WHERE id = ?", study_);
    if (!row.next())
        throw Error("the study has been deleted");
    return studyFrom(row);
}

std::string StudyStore::revision() const {
    const auto newestResponse =
        database_.integer("SELECT max((SELECT max(id) FROM study_responses WHERE reader = study_readers.id)) "
                          "FROM study_readers WHERE study = ?",
                          study_);
    return getStructureRevision() + ' ' + std::to_string(newestResponse.value_or(0));
}

std::string StudyStore::getStructureRevision() const {
    // Every replacement or deletion of a case and every adjudication is logged.
    auto row = database_.query("SELECT concat_ws(' ', protocol, closed, "
                               "(SELECT group_concat(concat(id, ':', exclusion)) FROM study_readers WHERE study = ?1), "
                               "(SELECT max(id) FROM study_log WHERE study = ?1 AND kind != 'look')) "
                               "FROM studies WHERE id = ?1",
                               study_);
    return row.next() ? row.text(0) : std::string();
}

std::int64_t StudyStore::size() const {
    return *database_.integer("SELECT (SELECT count(*) FROM study_cases WHERE study = ?1) * "
                              "(SELECT count(*) FROM study_readers WHERE study = ?1)",
                              study_);
}

void StudyStore::setProtocol(std::string_view protocol) {
    database_.run("UPDATE studies SET protocol = ? WHERE id = ?", protocol, study_);
}

void StudyStore::setPassphrase(std::string_view passphrase) {
    database_.run("UPDATE studies SET passphrase = ? WHERE id = ?", passphrase, study_);
}

void StudyStore::markFrozen() {
    database_.run("UPDATE studies SET frozen = strftime('%Y-%m-%dT%H:%M:%SZ') WHERE id = ?", study_);
}

void StudyStore::setClosed(bool closed) {
    database_.run("UPDATE studies SET closed = iif(?, strftime('%Y-%m-%dT%H:%M:%SZ'), '') WHERE id = ?", closed,
                  study_);
}

void StudyStore::remove() {
    database_.run("DELETE FROM studies WHERE id = ?", study_);
}

Id StudyStore::addCase(const StudyCase& item, const Crop& crop) {
    const Id id = database_.insert("INSERT INTO study_cases (study, code, patient, stratum, practice, radiograph, "
                                   "tooth, source) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                                   study_, item.code, item.patient, item.stratum, item.practice, item.radiograph,
                                   item.tooth, item.source);
    writeCaseImages(id, item, crop);
    return id;
}

void StudyStore::writeCaseImages(Id studyCase, const StudyCase& item, const Crop& crop) {
    if (!crop.png.empty())
        database_.run("INSERT OR REPLACE INTO study_crops VALUES (?, ?, ?, ?, ?, ?)", studyCase, crop.target.x,
                      crop.target.y, crop.target.width, crop.target.height, Bytes(crop.png));
    if (item.radiograph)
        database_.run("UPDATE study_cases SET image = ?, x = ?, y = ?, width = ?, height = ?, radiograph_file = "
                      "(SELECT r.file FROM radiographs r WHERE r.id = radiograph) WHERE id = ?",
                      item.image, item.box.x, item.box.y, item.box.width, item.box.height, studyCase);
}

void StudyStore::removeUnusedImages() {
    database_.run("DELETE FROM study_images WHERE study = ?1 AND id NOT IN "
                  "(SELECT image FROM study_cases WHERE study = ?1 AND image IS NOT NULL)",
                  study_);
}

void StudyStore::replaceCase(const StudyCase& item, const Crop& crop) {
    database_.run("UPDATE study_cases SET patient = ?, stratum = ?, radiograph = ?, tooth = ?, source = ? WHERE id = ?",
                  item.patient, item.stratum, item.radiograph, item.tooth, item.source, item.id);
    database_.run("DELETE FROM study_responses WHERE study_case = ?", item.id);
    writeCaseImages(item.id, item, crop);
    removeUnusedImages();
}

void StudyStore::removeCase(Id studyCase) {
    database_.run("DELETE FROM study_cases WHERE id = ? AND study = ?", studyCase, study_);
    removeUnusedImages();
}

Id StudyStore::addImage(Id radiograph, Bytes png) {
    if (const auto id =
            database_.integer("SELECT id FROM study_images WHERE study = ? AND radiograph = ?", study_, radiograph))
        return *id;
    return database_.insert("INSERT INTO study_images (study, radiograph, png) VALUES (?, ?, ?)", study_, radiograph,
                            png);
}

std::vector<std::uint8_t> StudyStore::getImage(Id image) const {
    auto row = database_.query("SELECT png FROM study_images WHERE id = ?", image);
    const Bytes png = row.next() ? row.blob(0) : Bytes();
    return {png.begin(), png.end()};
}

void StudyStore::setPublishedLabels(const std::vector<PublishedLabel>& labels) {
    database_.run("DELETE FROM study_labels WHERE study_case IN (SELECT id FROM study_cases WHERE study = ?)", study_);
    auto insert = database_.query("INSERT INTO study_labels (study_case, condition, present) VALUES (?, ?, ?)");
    for (const PublishedLabel& label : labels)
        insert.bind(label.studyCase, label.condition, label.isPresent).next();
}

std::int64_t StudyStore::countPublishedLabels() const {
    return *database_.integer(
        "SELECT count(*) FROM study_labels JOIN study_cases c ON c.id = study_case WHERE study = ?", study_);
}

void StudyStore::addRejectedTooth(Id radiograph, int tooth) {
    database_.run("INSERT OR IGNORE INTO study_rejected_teeth VALUES (?, ?, ?)", study_, radiograph, tooth);
}

std::set<std::pair<Id, int>> StudyStore::getRejectedTeeth() const {
    std::set<std::pair<Id, int>> teeth;
    for (auto row = database_.query("SELECT radiograph, tooth FROM study_rejected_teeth WHERE study = ?", study_);
         row.next();)
        teeth.emplace(row.integer(0), row.smallInteger(1));
    return teeth;
}

std::vector<StudyCase> StudyStore::cases() const {
    std::vector<StudyCase> cases;
    for (auto row = database_.query("SELECT id, code, patient, stratum, practice, radiograph, tooth, source, image, "
                                    "x, y, width, height FROM study_cases "
                                    "WHERE study = ? ORDER BY id",
                                    study_);
         row.next();) {
        const auto getId = [&](int column) {
            return row.isNull(column) ? std::nullopt : std::optional(row.integer(column));
        };
        cases.push_back({row.integer(0), row.text(1), row.text(2), row.text(3), row.integer(4) != 0, getId(5),
                         row.smallInteger(6), row.text(7), getId(8),
                         Box{row.smallInteger(9), row.smallInteger(10), row.smallInteger(11), row.smallInteger(12)}});
    }
    return cases;
}

Crop StudyStore::crop(Id studyCase) const {
    auto row = database_.query("SELECT x, y, width, height, png FROM study_crops WHERE study_case = ?", studyCase);
    return row.next() ? cropFrom(row) : Crop();
}

bool StudyStore::hasCrops() const {
    return database_.integer("SELECT 1 FROM study_cases JOIN study_crops ON study_case = id WHERE study = ?", study_)
        .has_value();
}

Id StudyStore::addReader(const Rater& rater, const std::vector<StudyTask>& tasks) {
    if (database_.integer("SELECT 1 FROM study_readers WHERE study = ? AND name = ?", study_, rater.name))
        throw Error("the study already has a reader '%1'", rater.name);
    const Id reader =
        database_.insert("INSERT INTO study_readers (study, name, reader_group, simulated) VALUES (?, ?, ?, ?)", study_,
                         rater.name, idOf(rater.group, groupIds()), rater.simulated);
    setTasks(reader, tasks);
    return reader;
}

void StudyStore::setTasks(Id reader, const std::vector<StudyTask>& tasks) {
    database_.run("DELETE FROM study_tasks WHERE reader = ?", reader);
    auto insert = database_.query(
        "INSERT INTO study_tasks (reader, position, study_case, repeat, session, arm) VALUES (?, ?, ?, ?, ?, ?)");
    for (std::size_t position = 0; position < tasks.size(); ++position) {
        const StudyTask& task = tasks[position];
        insert.bind(reader, position, task.studyCase, task.repeat, task.session, task.arm).next();
    }
}

void StudyStore::markSimulated(Id reader) {
    database_.run("UPDATE study_readers SET simulated = 1 WHERE id = ? AND study = ?", reader, study_);
}

void StudyStore::removeReader(Id reader) {
    database_.run("DELETE FROM study_readers WHERE id = ? AND study = ?", reader, study_);
}

void StudyStore::setExclusionReason(Id reader, const std::optional<std::string>& reason) {
    database_.run("UPDATE study_readers SET exclusion = ? WHERE id = ? AND study = ?", reason, reader, study_);
}

std::vector<StudyReader> StudyStore::readers() const {
    std::vector<StudyReader> readers;
    for (auto row = database_.query(
             "SELECT name, reader_group, simulated, id, exclusion FROM study_readers WHERE study = ? ORDER BY id",
             study_);
         row.next();)
        readers.push_back({{row.text(0), fromId<Group>(row.text(1), groupIds()), row.integer(2) != 0},
                           row.integer(3),
                           row.isNull(4) ? std::nullopt : std::optional(row.text(4))});
    return readers;
}

std::vector<StudyTask> StudyStore::tasks(Id reader) const {
    std::vector<StudyTask> tasks;
    for (auto row = database_.query(
             "SELECT study_case, repeat, token, session, arm FROM study_tasks WHERE reader = ? ORDER BY position",
             reader);
         row.next();)
        tasks.push_back({row.integer(0), row.integer(1) != 0, row.text(2), row.smallInteger(3), row.text(4)});
    return tasks;
}

void StudyStore::addResponse(const Response& response) {
    database_.run("INSERT INTO study_responses (reader, study_case, repeat, answers, probabilities, milliseconds, "
                  "token, arm, grades, confidences) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  response.reader, response.studyCase, response.repeat, encodeAnswers(response.answers),
                  encodeNumbers(response.probabilities), response.milliseconds, response.token, response.arm,
                  encodeNumbers(response.grades), encodeNumbers(response.confidences));
}

std::vector<Response> StudyStore::responses(Id reader) const {
    return readResponses(database_.query(selectResponses + "WHERE reader = ? ORDER BY id", reader));
}

std::vector<Response> StudyStore::getResponsesAfter(Id responseId) const {
    // The unary plus selects the primary key's range scan instead of the index on `reader`.
    return readResponses(database_.query(
        selectResponses + "WHERE id > ? AND +reader IN (SELECT id FROM study_readers WHERE study = ?) ORDER BY id",
        responseId, study_));
}

bool StudyStore::hasImportedResponses(Id reader) const {
    return database_
        .integer("SELECT 1 FROM study_responses WHERE reader = ? AND token = ?", reader,
                 std::string_view(importedToken))
        .has_value();
}

bool StudyStore::hasDirectResponses(Id reader) const {
    return database_
        .integer("SELECT 1 FROM study_responses WHERE reader = ? AND token != ?", reader,
                 std::string_view(importedToken))
        .has_value();
}

Completion StudyStore::getCompletion(Id reader) const {
    const auto countRows = [&](const std::string& table) {
        return *database_.integer("SELECT count(*) FROM (SELECT DISTINCT study_case, arm FROM " + table +
                                      " JOIN study_cases c ON c.id = study_case "
                                      "WHERE reader = ? AND NOT repeat AND NOT practice)",
                                  reader);
    };
    return {countRows("study_responses"), countRows("study_tasks")};
}

std::optional<std::pair<std::int64_t, std::int64_t>> StudyStore::getResponsePeriod(Id reader,
                                                                                   std::string_view arm) const {
    auto row = database_.query(
        "SELECT unixepoch(min(created)), unixepoch(max(created)) FROM study_responses WHERE reader = ? AND arm = ?",
        reader, arm);
    if (!row.next() || row.isNull(0))
        return std::nullopt;
    return std::pair(row.integer(0), row.integer(1));
}

void StudyStore::log(LogKind kind, const LogEvent& event) {
    database_.run("INSERT INTO study_log (study, kind, event) VALUES (?, ?, ?)", study_, idOf(kind, logKindIds()),
                  encodeEvent(event));
}

std::vector<LogEntry> StudyStore::history() const {
    std::vector<LogEntry> entries;
    for (auto row = database_.query("SELECT created, kind, event FROM study_log WHERE study = ? ORDER BY id", study_);
         row.next();)
        entries.push_back({row.text(0), fromId<LogKind>(row.text(1), logKindIds()), decodeEvent(row.text(2))});
    return entries;
}

} // namespace pantomo
