#pragma once

#include "core/formats/tables/row_source.h"

#include <optional>

namespace pantomo {

/// The names that one column may have. They are compared as by plainName().
using ColumnNames = std::vector<std::string_view>;

/// Reads a table row by row from .xlsx, .xls, or text delimited by commas, semicolons, tabs or bars, in any encoding
/// that decodeText() accepts. The content decides the format. Title rows above the header and empty rows are skipped.
/// Failures throw Error with the file, the line and the cause. Not thread-safe.
class TableReader {
public:
    static constexpr std::uintmax_t sizeLimit = 256 * mebibyte;

    /// The header is the first row that has all the `required` columns. In a workbook, later sheets with the same
    /// header continue the table.
    TableReader(const Path& file, const std::vector<ColumnNames>& required, std::uintmax_t maxSize = sizeLimit);

    /// Whether the extension is that of a table.
    static bool isTableFile(const Path& file);
    /// Space-separated patterns for a file dialog's filter.
    static const char* getFilePatterns() { return "*.csv *.tsv *.txt *.xlsx *.xlsm *.xls"; }

    const std::vector<std::string>& header() const { return header_; }
    /// Of the first of these names that the header has. Throws if it has that name twice.
    std::optional<std::size_t> column(const ColumnNames& names) const;

    /// Moves to the next row that holds anything; false at the end.
    bool next();
    /// Trimmed, and valid until next(). Empty if the row ends early or there is no such column.
    std::string_view cell(std::optional<std::size_t> column) const {
        return column && *column < row_.cells.size() ? row_.cells[*column] : std::string_view();
    }
    /// Where the row starts, counted from 1.
    int line() const { return row_.line; }
    /// Empty for a text file.
    std::string getSheetName() const { return source_->getSheetName(section_); }
    /// To throw when the current row is bad.
    Error rowError(const std::string& cause) const;
    /// The non-empty sheets that lack this header. Complete once next() has returned false.
    const std::vector<std::string>& getIgnoredSheets() const { return ignoredSheets_; }

private:
    bool readRow();
    void findHeader(const std::vector<ColumnNames>& required);
    bool openNextSheet();

    Path file_;
    std::unique_ptr<RowSource> source_;
    std::size_t section_ = 0;
    bool isFinished_ = false;
    RowSource::Row row_;
    std::vector<std::string> header_;
    std::vector<std::string> ignoredSheets_;
};

} // namespace pantomo
