#include "core/project/storage/stored_format.h"

#include "core/base/draft.h"
#include "core/base/message.h"

namespace pantomo {
namespace {

int versionOf(const Database& database) {
    return static_cast<int>(database.integer("PRAGMA user_version").value_or(0));
}

void migrate(Database& database, const Path& file, int from, const std::function<void(Database&)>& migration) {
    Transaction transaction(database);
    if (versionOf(database) != from)
        return; // another process was first
    Draft backup(backupBefore(file, from));
    snapshotDatabase(file, backup.path());
    backup.publish();
    migration(database);
    if (database.query("PRAGMA foreign_key_check").next())
        throw Error("some records refer to others that are missing");
    database.run("PRAGMA user_version = " + std::to_string(from + 1));
    transaction.commit();
}

} // namespace

void StoredFormat::create(Database& database) const {
    for (const char* sql : firstSchema)
        database.script(sql);
    for (const auto& migration : migrations)
        migration(database);
    database.run("PRAGMA application_id = " + std::to_string(applicationId));
    database.run("PRAGMA user_version = " + std::to_string(version()));
}

bool StoredFormat::describes(const Database& database) const {
    return database.integer("PRAGMA application_id") == applicationId && versionOf(database) >= 1;
}

void StoredFormat::upgrade(Database& database, const Path& file) const {
    for (int found = versionOf(database); found != version(); found = versionOf(database)) {
        if (found > version())
            throw Error("%1: a newer Pantomo made this (format %2; this one reads up to %3). Install that version to "
                        "open it",
                        file, found, version());
        try {
            Database own(file, Database::Open::Existing);
            own.script("PRAGMA foreign_keys = OFF");
            migrate(own, file, found, migrations.at(found - 1));
        } catch (const Error& error) {
            throw Error("%1: it cannot be upgraded from format %2 to %3, and stays as it was: %4", file, found,
                        found + 1, error.what());
        }
    }
}

Path backupBefore(const Path& file, int version) {
    return Path(file) += ".format-" + std::to_string(version);
}

void snapshotDatabase(const Path& file, const Path& copy) {
    Database(file, Database::Open::Existing).run("VACUUM INTO ?", toUtf8(absolute(copy)));
}

} // namespace pantomo
