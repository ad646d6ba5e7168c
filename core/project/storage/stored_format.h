#pragma once

#include "core/project/storage/database.h"

#include <functional>
#include <vector>

namespace pantomo {

/// A kind of SQLite file, and the way from its first version to the current one. Released SQL never changes: a change
/// is one more migration, which new files run too, so that all files of one version are alike.
struct StoredFormat {
    int applicationId = 0;
    std::vector<const char*> firstSchema;
    /// The first leads from version 1 to 2. Foreign keys are checked after each, so that it may rebuild a table.
    std::vector<std::function<void(Database&)>> migrations;

    int version() const { return 1 + static_cast<int>(migrations.size()); }

    /// Fills an empty database. The caller holds a transaction.
    void create(Database& database) const;
    bool describes(const Database& database) const;
    /// Brings an older file up to date, after copying it to backupBefore() for each step. A step that fails or is
    /// killed changes nothing. Throws Error for a newer file, which stays untouched.
    void upgrade(Database& database, const Path& file) const;
};

const StoredFormat& projectFormat();
const StoredFormat& packageFormat();

/// Where upgrade() keeps a file as it was in that version.
Path backupBefore(const Path& file, int version);

/// Writes what is committed in an SQLite file to a new one, while others go on working in it.
void snapshotDatabase(const Path& file, const Path& copy);

} // namespace pantomo
