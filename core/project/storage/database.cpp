#include "core/project/storage/database.h"

#include "core/base/message.h"
#include "core/project/storage/local_disk.h"

#include <sqlite3.h>

namespace pantomo {
namespace {

std::string explain(sqlite3* database, int code) {
    switch (code) {
    case SQLITE_FULL:
        return message("the disk is full, so this was not saved. Earlier work is safe; free some space and try again");
    case SQLITE_READONLY:
        return message("it is read-only, so this was not saved. Work on a copy in a folder that you may write to");
    case SQLITE_BUSY:
        return message("another window or program is writing to it; try again when that has finished");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return message("it is damaged (%1); restore a backup, or copy it again", sqlite3_errmsg(database));
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        if (const int cause = sqlite3_system_errno(database); cause != 0)
            return message("it cannot be read or written: %1", std::system_category().message(cause));
        [[fallthrough]];
    default:
        return sqlite3_errmsg(database);
    }
}

void check(sqlite3* database, int code) {
    if (code != SQLITE_OK)
        throw Error("%1: %2", sqlite3_db_filename(database, "main"), explain(database, code));
}

/// SQLite wants to make a log beside a database even to read it, unless it is told that the file never changes.
std::string addressOf(const Path& file) {
    if (!isReadOnly(file) || exists(Path(file).concat("-wal")) || exists(Path(file).concat("-journal")))
        return toUtf8(file);
    std::string address = file.has_root_name() ? "file:///" : "file://";
    for (const char8_t character : file.generic_u8string())
        if (character == '%' || character == '?' || character == '#')
            address += {'%', static_cast<char>('0' + character / 16), "0123456789ABCDEF"[character % 16]};
        else
            address += static_cast<char>(character);
    return address + "?mode=ro&immutable=1";
}

} // namespace

Statement::Statement(sqlite3* database, std::string_view sql)
    : database_(database), statement_(nullptr, sqlite3_finalize) {
    sqlite3_stmt* prepared = nullptr;
    check(database, sqlite3_prepare_v2(database, sql.data(), static_cast<int>(sql.size()), &prepared, nullptr));
    statement_.reset(prepared);
}

bool Statement::next() {
    const int code = sqlite3_step(statement_.get());
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        check(database_, code);
    return code == SQLITE_ROW;
}

bool Statement::isNull(int column) const {
    return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::int64_t Statement::integer(int column) const {
    return sqlite3_column_int64(statement_.get(), column);
}

double Statement::real(int column) const {
    return sqlite3_column_double(statement_.get(), column);
}

std::string Statement::text(int column) const {
    const Bytes bytes = blob(column);
    return {bytes.begin(), bytes.end()};
}

Bytes Statement::blob(int column) const {
    const auto* first = static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_.get(), column));
    return {first, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

void Statement::rewind() {
    sqlite3_reset(statement_.get());
}

void Statement::bindNull(int index) {
    check(database_, sqlite3_bind_null(statement_.get(), index));
}

void Statement::bindInteger(int index, std::int64_t value) {
    check(database_, sqlite3_bind_int64(statement_.get(), index, value));
}

void Statement::bindReal(int index, double value) {
    check(database_, sqlite3_bind_double(statement_.get(), index, value));
}

// SQLite binds a null pointer as NULL, and an empty view may have one.
void Statement::bindText(int index, std::string_view value) {
    check(database_, sqlite3_bind_text64(statement_.get(), index, value.empty() ? "" : value.data(), value.size(),
                                         SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bindBlob(int index, Bytes value) {
    check(database_, value.empty()
                         ? sqlite3_bind_zeroblob(statement_.get(), index, 0)
                         : sqlite3_bind_blob64(statement_.get(), index, value.data(), value.size(), SQLITE_TRANSIENT));
}

Database::Database(const Path& file, Open mode) : handle_(nullptr, sqlite3_close_v2) {
    sqlite3* opened = nullptr;
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | (mode == Open::OrCreate ? SQLITE_OPEN_CREATE : 0);
    const int code = sqlite3_open_v2(addressOf(absolute(file)).c_str(), &opened, flags, nullptr);
    handle_.reset(opened);
    if (code != SQLITE_OK)
        throw Error("%1: %2", file, explain(opened, code));
    constexpr int lockWaitMilliseconds = 10000;
    sqlite3_busy_timeout(opened, lockWaitMilliseconds);
    script("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA trusted_schema = OFF");
}

void Database::script(const char* sql) {
    check(handle_.get(), sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr));
}

Id Database::lastInsertedId() const {
    return sqlite3_last_insert_rowid(handle_.get());
}

bool Database::inTransaction() const {
    return sqlite3_get_autocommit(handle_.get()) == 0;
}

Transaction::Transaction(Database& database) : database_(database), nested_(database.inTransaction()) {
    database_.script(nested_ ? "SAVEPOINT inner" : "BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
    // After a full disk or an I/O error SQLite may have rolled back already.
    if (!open_ || !database_.inTransaction())
        return;
    try {
        database_.script(nested_ ? "ROLLBACK TO inner; RELEASE inner" : "ROLLBACK");
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the error that led here is already on its way up
    }
}

void Transaction::commit() {
    database_.script(nested_ ? "RELEASE inner" : "COMMIT");
    open_ = false;
}

} // namespace pantomo
