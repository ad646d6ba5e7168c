#include "core/features/housekeeping/erasure.h"

#include "core/base/draft.h"
#include "core/base/folder_walk.h"
#include "core/base/ids.h"
#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/features/housekeeping/patient_traces.h"
#include "core/imaging/dicom/write/dicom_source.h"
#include "core/project/storage/case_worklist.h"
#include "core/project/storage/study_erasure.h"

#include <QLockFile>
#include <format>

namespace pantomo {
namespace {

constexpr const char* pendingErasureKey = "erasure_pending";

std::vector<Path> listDirectory(const Path& directory) {
    std::vector<Path> entries;
    if (is_directory(directory))
        for (const auto& entry : std::filesystem::directory_iterator(directory))
            entries.push_back(entry.path());
    return entries;
}

/// Deletes the rows of `table` that satisfy `condition`, after the rows that refer to them. It follows the schema's
/// foreign keys, so that a new table cannot be forgotten.
void deleteRowsRecursively(Database& database, const std::string& table, const std::string& condition) {
    std::vector<std::array<std::string, 3>> references;
    for (auto row = database.query(
             "SELECT s.name, f.\"from\", ifnull(f.\"to\", (SELECT name FROM pragma_table_info(?1) WHERE pk = 1)) "
             "FROM sqlite_schema s, pragma_foreign_key_list(s.name) f "
             "WHERE s.type = 'table' AND f.\"table\" = ?1 AND s.name != ?1 AND f.on_delete != 'SET NULL' AND f.seq = 0",
             table);
         row.next();)
        references.push_back({row.text(0), row.text(1), row.text(2)});
    for (const auto& [child, column, key] : references)
        deleteRowsRecursively(
            database, child, std::format(R"("{}" IN (SELECT "{}" FROM "{}" WHERE {}))", column, key, table, condition));
    database.run(std::format(R"(DELETE FROM "{}" WHERE {})", table, condition));
}

/// Replaces the stored file by a Secondary Capture of the same pixels that names only the current patient.
void replaceFormerHeader(Project& project, RadiographRecord record, const PatientTraces& traces) {
    const Draft unorientedLink(record.file);
    create_symlink(record.file, unorientedLink.path());
    if (const std::string capture =
            DicomSource(unorientedLink.path(), record.getExposure(), record.digest, {}).capture();
        !capture.empty())
        writeFile(record.file, capture);
    record.sourcePatient = record.patient;
    if (traces.occurIn(record.name))
        record.name = "radiograph-" + std::to_string(record.id);
    CaseStore(project).updateImage(record);
    WorklistStore(project).refresh(record.id);
}

void deleteRecords(Project& project, const ErasurePlan& plan, const PatientTraces& traces) {
    Database& database = project.database();
    Transaction transaction(database);
    for (const Id report : plan.reports)
        deleteRowsRecursively(database, "reports", std::format("id = {}", report));
    if (!plan.reports.empty())
        database.run("DELETE FROM report_phrases"); // quotes the reports, and is rebuilt when they are next read
    database.run("INSERT OR REPLACE INTO settings SELECT 'last_removed_radiograph', CAST(max(max(id), ifnull((SELECT "
                 "CAST(value AS INTEGER) FROM settings WHERE key = 'last_removed_radiograph'), 0)) AS TEXT) "
                 "FROM radiographs HAVING count(*) > 0");
    for (const RadiographRecord& record : plan.radiographs) {
        eraseStudyCases(project, record.id);
        deleteRowsRecursively(database, "radiographs", std::format("id = {}", record.id));
    }
    if (plan.patient) {
        // A signature on a radiograph that was reassigned later records the former patient.
        database.run("UPDATE revised_fields SET value = '(erased)' WHERE key = 'signed_for' AND instr(value, ?1 || "
                     "char(10)) = 1 AND revision IN (SELECT r.id FROM revisions r JOIN layers l ON l.id = r.layer "
                     "JOIN radiographs g ON g.id = l.radiograph WHERE g.patient != ?1)",
                     plan.patient->id);
        for (const RadiographRecord& record : plan.reassignedRadiographs)
            replaceFormerHeader(project, CaseStore(project).radiograph(record.id), traces);
    }
    for (const LoggedOutput& output : plan.outputs)
        if (traces.occurIn(output.location))
            database.run("DELETE FROM output_log WHERE location = ?", output.location);
    for (const Path& file : plan.inboxFiles) {
        remove(Path(file) += ".txt");
        remove(file);
    }
    for (const Path& file : listDirectory(project.folder() / "inbox" / "rejected"))
        if (file.extension() == ".txt" && traces.occurIn(readFile(file, mebibyte)))
            remove(file); // the cause of another file's conflict with this patient
    project.setSetting(pendingErasureKey, "1");
    transaction.commit();
}

/// A staged file that is only seconds old belongs to an import that is still running.
bool isActiveStagingFile(const Path& file) {
    std::error_code missing;
    return Draft::isDraft(file) &&
           last_write_time(file, missing) > std::filesystem::file_time_type::clock::now() - std::chrono::seconds(5);
}

void deleteUnreferencedImages(Project& project) {
    const Transaction writeLock(project.database()); // an import publishes its files under this lock
    std::set<Path> referenced;
    for (const RadiographRecord& record : CaseStore(project).radiographs())
        referenced.insert(record.file.filename());
    for (const Path& file : listDirectory(project.folder() / "images"))
        if (!referenced.contains(file.filename()) && !isActiveStagingFile(file))
            remove(file);
}

/// Upgrade copies, caches and training data mix all patients, so they go whole.
void deleteDerivedFiles(const Path& directory) {
    for (const Path& entry : listDirectory(directory))
        if (const std::string name = toUtf8(entry.filename());
            name == "cache" || name.starts_with("replies.sqlite") || name.starts_with(".trial") ||
            name.starts_with(std::string(Project::databaseName) + ".format-") ||
            (Draft::isDraft(entry) && !isActiveStagingFile(entry)))
            remove_all(entry);
    for (const Path& file : listDirectory(directory / "inbox"))
        if (Draft::isDraft(file) && !isActiveStagingFile(file))
            remove(file);
    for (const Path& run : listDirectory(directory / "training"))
        for (const Path& entry : listDirectory(run))
            if (entry.filename() == "data" || entry.extension() == ".png" || Draft::isDraft(entry))
                remove_all(entry);
}

void requireNoActiveTraining(const Project& project) {
    for (const Path& run : listDirectory(project.folder() / "training")) {
        QLockFile lock(pathToQt(run / "lock"));
        lock.setStaleLockTime(0);
        if (!lock.tryLock(0) && lock.error() == QLockFile::LockFailedError)
            throw Error("%1 is training on a copy of the project's images; stop it first", run.filename());
    }
}

/// The tables in which other records, such as a note on another radiograph, still mention the patient.
std::vector<std::string> findRemainingMentions(const Database& database, const PatientTraces& traces) {
    std::set<std::string> tables;
    for (auto column = database.query("SELECT s.name, c.name FROM sqlite_schema s, pragma_table_info(s.name) c "
                                      "WHERE s.type = 'table' AND c.type = 'TEXT' AND c.name != 'condition'");
         column.next();)
        for (auto row =
                 database.query(std::format(R"(SELECT DISTINCT "{}" FROM "{}")", column.text(1), column.text(0)));
             !tables.contains(column.text(0)) && row.next();)
            if (traces.occurIn(row.text(0)))
                tables.insert(column.text(0));
    return {tables.begin(), tables.end()};
}

} // namespace

bool finishPendingErasure(Project& project) {
    if (!project.setting(pendingErasureKey))
        return false;
    Database& database = project.database();
    deleteUnreferencedImages(project);
    deleteDerivedFiles(project.folder());
    database.script("VACUUM");
    if (database.integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0)
        throw Error("the records are deleted, but another program is reading the project, so its log may still hold "
                    "them; close that program and remove again");
    database.run("DELETE FROM settings WHERE key = ?", pendingErasureKey);
    return true;
}

std::string executeErasure(Project& project, const ErasurePlan& plan) {
    requireNoActiveTraining(project);
    std::vector<PatientIdentity> identities;
    if (plan.patient) {
        identities.push_back(*plan.patient);
        for (const RadiographRecord& record : plan.radiographs)
            identities.push_back(record.getIdentity());
    }
    const PatientTraces traces(identities);
    project.database().script("PRAGMA secure_delete = ON");
    deleteRecords(project, plan, traces);
    finishPendingErasure(project);

    std::vector<std::string> lines{message("Radiographs removed: %1.", plan.radiographs.size())};
    if (!plan.outputs.empty())
        lines.push_back(message("Pantomo cannot reach these backups and exports, which may still hold the data:"));
    for (const LoggedOutput& output : plan.outputs)
        lines.push_back("    " + output.kind + ": " + output.location +
                        (output.time.empty() ? "" : " (" + output.time.substr(0, 10) + ")"));
    lines.push_back(message("The original files, copies of the project, and backups and exports from before version "
                            "0.2 are not tracked; delete them yourself."));
    if (exists(project.folder() / "models") || plan.trainingRunCount > 0)
        lines.push_back(message("Models that were trained on this data are unchanged."));
    if (plan.patient)
        if (const auto tables = findRemainingMentions(project.database(), traces); !tables.empty())
            lines.push_back(message("The patient's name or id also occurs in other patients' records, which were "
                                    "kept (tables: %1).",
                                    joined(tables)));
    return joined(lines, "\n");
}

} // namespace pantomo
