#pragma once

#include "core/base/files.h"
#include "core/base/message.h"

#include <memory>
#include <vector>

namespace pantomo {

/// The rows of one table file. Internal to TableReader.
///
/// A file has one or more sections: the worksheets of a workbook, or a text file split at each candidate delimiter.
class RowSource {
public:
    static constexpr std::size_t maxColumnCount = 100'000;

    struct Row {
        std::vector<std::string_view> cells; ///< valid until the next call of readRow()
        int line = 0;                        ///< 1-based
        std::string error;                   ///< why the row is malformed; empty if it is not
    };

    virtual ~RowSource() = default;

    virtual std::size_t getSectionCount() const = 0;
    /// Positions the source before the first row of the section.
    virtual void openSection(std::size_t index) = 0;
    /// Empty if the section is not a worksheet.
    virtual std::string getSheetName(std::size_t index) const = 0;
    /// Appends to `row.cells`, and returns false at the end of the section. `columnCount` is the header's, or 0 while
    /// the header is unknown.
    virtual bool readRow(Row& row, std::size_t columnCount) = 0;
};

std::unique_ptr<RowSource> openDelimitedText(const Path& file, std::uintmax_t maxSize);
std::unique_ptr<RowSource> openXlsxWorkbook(const Path& file, std::uintmax_t maxSize);
std::unique_ptr<RowSource> openXlsWorkbook(const Path& file, std::uintmax_t maxSize);

/// Formats a numeric cell with the 15 significant digits that spreadsheets keep.
std::string formatCellNumber(double value);

} // namespace pantomo
