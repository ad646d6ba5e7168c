#pragma once

#include "core/base/files.h"

#include <deque>
#include <variant>
#include <vector>

namespace pantomo {

/// Empty, a number or text. Text is stored as text, so a spreadsheet never evaluates it as a formula.
using SheetCell = std::variant<std::monostate, double, std::string>;

struct Worksheet {
    std::string name;
    std::vector<std::string> header; ///< the first row, bold and frozen
    std::vector<std::vector<SheetCell>> rows;

    void addRow(std::vector<SheetCell> cells) { rows.push_back(std::move(cells)); }
};

/// Builds an .xlsx file.
class Workbook {
public:
    /// Including the header.
    static constexpr std::size_t maxRowCount = 1'048'576;

    /// The name is shortened and made unique as Excel requires. The reference stays valid with the workbook.
    Worksheet& addSheet(std::string_view name, std::vector<std::string> header);
    /// Writes directly to `file`, which should be a staging path of OutputFile or OutputDirectory. Equal workbooks give
    /// equal bytes. Throws Error.
    void write(const Path& file) const;

private:
    std::deque<Worksheet> sheets_;
};

} // namespace pantomo
