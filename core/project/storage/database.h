#pragma once

#include "core/base/files.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>

struct sqlite3;
struct sqlite3_stmt;

namespace pantomo {

using Id = std::int64_t;
using Bytes = std::span<const std::uint8_t>;

/// A prepared statement with its values bound. Columns count from 0.
class Statement {
public:
    /// Runs to the next row; false when there is none.
    bool next();

    bool isNull(int column) const;
    std::int64_t integer(int column) const;
    int smallInteger(int column) const { return static_cast<int>(integer(column)); }
    double real(int column) const;
    std::string text(int column) const;
    /// Valid until the next call of next().
    Bytes blob(int column) const;

    /// Rewinds and binds the values to the statement's question marks, so that a loop prepares it only once.
    template <class... Values>
    Statement& bind(const Values&... values) {
        rewind();
        [[maybe_unused]] int index = 0;
        (bindOne(++index, values), ...);
        return *this;
    }

private:
    friend class Database;
    Statement(sqlite3* database, std::string_view sql);

    template <class T>
    void bindOne(int index, const std::optional<T>& value) {
        value ? bindOne(index, *value) : bindNull(index);
    }
    template <class T>
    void bindOne(int index, const T& value) {
        if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
            bindInteger(index, static_cast<std::int64_t>(value));
        else if constexpr (std::is_floating_point_v<T>)
            bindReal(index, value);
        else if constexpr (std::is_convertible_v<T, std::string_view>)
            bindText(index, value);
        else
            bindBlob(index, value);
    }
    void rewind();
    void bindNull(int index);
    void bindInteger(int index, std::int64_t value);
    void bindReal(int index, double value);
    void bindText(int index, std::string_view value);
    void bindBlob(int index, Bytes value);

    sqlite3* database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

/// One SQLite connection, for one thread at a time, with foreign keys on and every commit flushed to disk.
/// Failures throw Error with the file's name and the cause.
class Database {
public:
    enum class Open { Existing, OrCreate };
    Database(const Path& file, Open mode);

    /// Users' text goes into `values`, never into `sql`.
    template <class... Values>
    Statement query(std::string_view sql, const Values&... values) const {
        Statement statement(handle_.get(), sql);
        if constexpr (sizeof...(values) > 0)
            statement.bind(values...);
        return statement;
    }
    template <class... Values>
    void run(std::string_view sql, const Values&... values) {
        query(sql, values...).next();
    }
    /// Runs an INSERT and returns the new row's id.
    template <class... Values>
    Id insert(std::string_view sql, const Values&... values) {
        run(sql, values...);
        return lastInsertedId();
    }
    /// The first column of the first row; empty if there is no row or it is NULL.
    template <class... Values>
    std::optional<std::int64_t> integer(std::string_view sql, const Values&... values) const {
        Statement statement = query(sql, values...);
        return statement.next() && !statement.isNull(0) ? std::optional(statement.integer(0)) : std::nullopt;
    }
    /// Several statements without values.
    void script(const char* sql);

    Id lastInsertedId() const;
    bool inTransaction() const;

private:
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// Takes the write lock, and rolls back unless commit() is reached. Transactions nest.
class Transaction {
public:
    explicit Transaction(Database& database);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    void commit();

private:
    Database& database_;
    bool nested_;
    bool open_ = true;
};

} // namespace pantomo
