#include "core/project/storage/report_reply_cache.h"

#include <fstream>

namespace pantomo {
namespace {

/// SQLite gives its journal files the permissions of the database, so those are set before it opens.
Path restrictToOwner(const Path& file) {
    std::ofstream(file, std::ios::app).close();
    std::error_code ignored; // opening the database reports why the file cannot be written
    permissions(file, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write, ignored);
    return file;
}

} // namespace

ReplyCache::ReplyCache(const Path& file) : database_(restrictToOwner(file), Database::Open::OrCreate) {
    // The table's name is the format's version, so that any two releases can share the file.
    database_.script("CREATE TABLE IF NOT EXISTS replies_1 (digest TEXT PRIMARY KEY, reply TEXT NOT NULL) STRICT");
}

std::optional<std::string> ReplyCache::find(std::string_view digest) const {
    auto row = database_.query("SELECT reply FROM replies_1 WHERE digest = ?", digest);
    return row.next() ? std::optional(row.text(0)) : std::nullopt;
}

void ReplyCache::store(std::string_view digest, std::string_view reply) {
    database_.run("INSERT OR REPLACE INTO replies_1 VALUES (?, ?)", digest, reply);
}

} // namespace pantomo
