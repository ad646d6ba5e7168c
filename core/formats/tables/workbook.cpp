#include "core/formats/tables/workbook.h"

#include "core/base/message.h"

#include <algorithm>
#include <cmath>
#include <xlsxwriter/workbook.h>

namespace pantomo {
namespace {

bool isUtf8LeadByte(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

std::string truncateCharacters(std::string text, std::size_t maxCharacterCount) {
    std::size_t characterCount = 0;
    const auto end = std::ranges::find_if(
        text, [&](char byte) { return isUtf8LeadByte(byte) && ++characterCount > maxCharacterCount; });
    text.erase(end, text.end());
    return text;
}

/// Returns the first error, or LXW_NO_ERROR.
lxw_error writeSheet(lxw_workbook* workbook, const Worksheet& sheet, lxw_format* headerFormat) {
    if (sheet.rows.size() >= Workbook::maxRowCount)
        return LXW_ERROR_WORKSHEET_INDEX_OUT_OF_RANGE;
    lxw_worksheet* const target = workbook_add_worksheet(workbook, sheet.name.c_str());
    if (target == nullptr)
        return LXW_ERROR_PARAMETER_VALIDATION;
    lxw_error firstError = LXW_NO_ERROR;
    std::vector<double> widths;
    const auto writeCell = [&](std::size_t rowIndex, std::size_t columnIndex, const SheetCell& cell,
                               lxw_format* format) {
        const auto row = static_cast<lxw_row_t>(rowIndex);
        const auto column = static_cast<lxw_col_t>(std::min<std::size_t>(columnIndex, LXW_COL_MAX));
        widths.resize(std::max(widths.size(), columnIndex + 1), 9);
        lxw_error error = LXW_NO_ERROR;
        if (const auto* text = std::get_if<std::string>(&cell)) {
            error = worksheet_write_string(target, row, column, text->c_str(), format);
            const auto length = static_cast<double>(std::ranges::count_if(*text, isUtf8LeadByte));
            widths[columnIndex] = std::clamp(length + 2, widths[columnIndex], 60.0);
        } else if (const auto* number = std::get_if<double>(&cell); number != nullptr && std::isfinite(*number)) {
            error = worksheet_write_number(target, row, column, *number, format);
        }
        firstError = firstError == LXW_NO_ERROR ? error : firstError;
    };
    for (std::size_t column = 0; column < sheet.header.size(); ++column)
        writeCell(0, column, sheet.header[column], headerFormat);
    for (std::size_t row = 0; row < sheet.rows.size(); ++row)
        for (std::size_t column = 0; column < sheet.rows[row].size(); ++column)
            writeCell(row + 1, column, sheet.rows[row][column], nullptr);
    for (std::size_t column = 0; firstError == LXW_NO_ERROR && column < widths.size(); ++column)
        worksheet_set_column(target, static_cast<lxw_col_t>(column), static_cast<lxw_col_t>(column), widths[column],
                             nullptr);
    worksheet_freeze_panes(target, 1, 0);
    return firstError;
}

} // namespace

Worksheet& Workbook::addSheet(std::string_view name, std::vector<std::string> header) {
    constexpr std::size_t maxNameLength = 31;
    std::string base(name.empty() ? "Sheet" : name);
    std::ranges::replace_if(
        base,
        [](char byte) {
            return static_cast<unsigned char>(byte) < 0x20 || std::string_view(R"([]:*?/\')").contains(byte);
        },
        '_');
    const auto isTaken = [&](const std::string& candidate) {
        const auto toLower = [](unsigned char byte) { return std::tolower(byte); };
        return std::ranges::any_of(sheets_, [&](const Worksheet& sheet) {
            return std::ranges::equal(sheet.name, candidate, {}, toLower, toLower);
        });
    };
    std::string unique = truncateCharacters(base, maxNameLength);
    for (int number = 2; isTaken(unique); ++number) {
        const std::string suffix = ' ' + std::to_string(number);
        unique = truncateCharacters(base, maxNameLength - suffix.size()) + suffix;
    }
    return sheets_.emplace_back(std::move(unique), std::move(header));
}

void Workbook::write(const Path& file) const {
    lxw_workbook* const workbook = workbook_new(toUtf8(file).c_str());
    if (workbook == nullptr)
        throw std::bad_alloc();
    lxw_doc_properties properties{};
    properties.created = 946'684'800; // 2000-01-01, so that the bytes do not depend on the clock
    workbook_set_properties(workbook, &properties);
    lxw_format* const headerFormat = workbook_add_format(workbook);
    format_set_bold(headerFormat);
    for (const Worksheet& sheet : sheets_) {
        if (writeSheet(workbook, sheet, headerFormat) != LXW_NO_ERROR) {
            lxw_workbook_free(workbook);
            throw Error("%1: the sheet '%2' exceeds Excel's limits on rows, columns or cell length", file, sheet.name);
        }
    }
    if (workbook_close(workbook) != LXW_NO_ERROR)
        throw Error("%1: the workbook cannot be written; check the free space and the permissions", file);
}

} // namespace pantomo
