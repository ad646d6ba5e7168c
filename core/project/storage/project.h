#pragma once

#include "core/domain/condition.h"
#include "core/project/storage/database.h"

namespace pantomo {

/// An open project: a folder with project.sqlite and a copy of each imported image, so that it can be moved whole.
/// One object serves one thread. Other threads, windows and processes open their own on the same folder.
class Project {
public:
    static constexpr const char* databaseName = "project.sqlite";

    static Project open(const Path& folder);
    /// Makes a new project if the folder is missing or empty.
    static Project openOrCreate(const Path& folder);
    static bool isProject(const Path& folder);

    const Path& folder() const { return folder_; }
    Database& database() { return database_; }
    const Database& database() const { return database_; }

    /// In display order.
    std::vector<Condition> conditions() const;
    void addCondition(const Condition& condition);

    std::optional<std::string> setting(std::string_view key) const;
    void setSetting(std::string_view key, std::string_view value);

    /// Identifies the project in the manifests of its exports. A restored backup or a copy has the same.
    std::string getUuid() const { return setting("uuid").value_or(""); }

    /// Whether the images are drawn and the readers simulated. Every view and export of such a project says so.
    bool isSynthetic() const { return setting("synthetic").has_value(); }
    void markSynthetic() { setSetting("synthetic", "1"); }

    /// Changes whenever another connection has committed. Cheap enough to poll.
    std::int64_t outsideVersion() const;

private:
    Project(const Path& folder, Database::Open mode);
    void prepareSchema();

    Path folder_;
    Database database_;
};

} // namespace pantomo
