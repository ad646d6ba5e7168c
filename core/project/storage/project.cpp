#include "core/project/storage/project.h"

#include "core/base/message.h"
#include "core/project/storage/condition_store.h"
#include "core/project/storage/local_disk.h"
#include "core/project/storage/migrations/v2.h"
#include "core/project/storage/schema.h"
#include "core/project/storage/stored_format.h"

#include <thread>

namespace pantomo {
namespace {

constexpr const char* projectSchema = R"(
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
CREATE TABLE conditions (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    definition TEXT NOT NULL
) STRICT;
)";

/// SQLite does not wait for the lock that this needs, and a second program may be making the same project.
void useWriteAheadLog(Database& database) {
    constexpr int tries = 50;
    for (int attempt = 1;; ++attempt) {
        try {
            return database.script("PRAGMA journal_mode = WAL");
        } catch (const Error&) {
            if (attempt == tries)
                throw;
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    }
}

void migrateToVersion2(Database& database) {
    v2::migrateProject(database);
    v2::migrateImaging(database);
    v2::migrateModels(database);
    v2::migrateLabels(database);
    v2::migrateReview(database);
    v2::migrateStudy(database);
    v2::migrateWeb(database);
}

} // namespace

const StoredFormat& projectFormat() {
    static const StoredFormat format{.applicationId = 0x50414E54, // "PANT"
                                     .firstSchema = {projectSchema, caseSchema, studySchema, reportSchema},
                                     .migrations = {migrateToVersion2}};
    return format;
}

Project::Project(const Path& folder, Database::Open mode)
    : folder_(std::filesystem::canonical(folder)), database_(folder_ / databaseName, mode) {
    const bool hasImages = exists(folder_ / "images");
    if (database_.integer("SELECT count(*) FROM sqlite_schema") == 0) {
        if (hasImages)
            throw Error("%1: the project's database is empty, as after an interrupted copy. Copy the project again, "
                        "or restore a backup",
                        folder);
        prepareSchema();
    }
    if (!projectFormat().describes(database_))
        throw Error("%1: this is not a Pantomo project", folder);
    projectFormat().upgrade(database_, folder_ / databaseName);
    if (!isReadOnly(folder_ / databaseName))
        useWriteAheadLog(database_);
}

void Project::prepareSchema() {
    Transaction transaction(database_);
    if (database_.integer("SELECT count(*) FROM sqlite_schema") != 0)
        return; // another process was first
    projectFormat().create(database_);
    ConditionStore(*this).addBuiltIn();
    transaction.commit();
}

Project Project::open(const Path& folder) {
    if (!isProject(folder))
        throw Error("%1: there is no Pantomo project here", folder);
    requireLocalDisk(folder);
    return {folder, Database::Open::Existing};
}

Project Project::openOrCreate(const Path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error)
        throw Error("%1: the project cannot be created: %2", folder, error.message());
    if (!std::filesystem::is_empty(folder) && !isProject(folder))
        throw Error("%1: this folder holds other files; a new project needs a new or empty folder", folder);
    requireLocalDisk(folder);
    if (!isProject(folder))
        createPrivateDirectory(folder);
    return {folder, Database::Open::OrCreate};
}

bool Project::isProject(const Path& folder) {
    std::error_code error;
    return std::filesystem::is_regular_file(folder / databaseName, error);
}

std::vector<Condition> Project::conditions() const {
    return loadConditionCatalog(*this).getConditions();
}

void Project::addCondition(const Condition& condition) {
    ConditionStore(*this).add(condition);
}

std::optional<std::string> Project::setting(std::string_view key) const {
    auto row = database_.query("SELECT value FROM settings WHERE key = ?", key);
    return row.next() ? std::optional(row.text(0)) : std::nullopt;
}

void Project::setSetting(std::string_view key, std::string_view value) {
    database_.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, value);
}

std::int64_t Project::outsideVersion() const {
    return database_.integer("PRAGMA data_version").value_or(0);
}

} // namespace pantomo
