#include "core/base/loose_text.h"
#include "core/formats/tables/row_source.h"

#include <deque>
#include <freexl.h>

namespace pantomo {
namespace {

/// FreeXL allocates every cell of every sheet when it opens a workbook.
constexpr std::uintmax_t maxXlsSize = 32 * mebibyte;

/// An Excel 97-2003 workbook.
class XlsWorkbook final : public RowSource {
public:
    XlsWorkbook(const Path& file, std::uintmax_t maxSize) {
        readFile(file, std::min(maxSize, maxXlsSize)); // enforces the size limit
        const void* handle = nullptr;
        const int status = freexl_open(toUtf8(file).c_str(), &handle);
        workbook_.reset(handle);
        unsigned protection = FREEXL_BIFF_PLAIN;
        if (status != FREEXL_OK || freexl_get_info(handle, FREEXL_BIFF_SHEET_COUNT, &sheetCount_) != FREEXL_OK ||
            freexl_get_info(handle, FREEXL_BIFF_PASSWORD, &protection) != FREEXL_OK ||
            protection == FREEXL_BIFF_OBFUSCATED)
            throw Error("%1: the workbook is password-protected, damaged or of an unsupported kind; save it as .xlsx "
                        "without a password",
                        file);
    }

    std::size_t getSectionCount() const override { return sheetCount_; }

    std::string getSheetName(std::size_t index) const override {
        const char* name = nullptr;
        freexl_get_worksheet_name(workbook_.get(), static_cast<unsigned short>(index), &name);
        return name != nullptr && *name != '\0' ? name : std::to_string(index + 1);
    }

    void openSection(std::size_t index) override {
        nextRow_ = 0;
        if (freexl_select_active_worksheet(workbook_.get(), static_cast<unsigned short>(index)) != FREEXL_OK ||
            freexl_worksheet_dimensions(workbook_.get(), &rowCount_, &columnCount_) != FREEXL_OK)
            rowCount_ = 0;
    }

    bool readRow(Row& row, std::size_t /*columnCount*/) override {
        if (nextRow_ >= rowCount_)
            return false;
        numbers_.clear();
        for (unsigned short column = 0; column < columnCount_; ++column)
            row.cells.push_back(readCell(column));
        row.line = static_cast<int>(++nextRow_);
        return true;
    }

private:
    std::string_view readCell(unsigned short column) {
        FreeXL_CellValue cell{};
        if (freexl_get_cell_value(workbook_.get(), nextRow_, column, &cell) != FREEXL_OK ||
            cell.type == FREEXL_CELL_NULL)
            return {};
        if (cell.type == FREEXL_CELL_INT || cell.type == FREEXL_CELL_DOUBLE)
            return numbers_.emplace_back(
                formatCellNumber(cell.type == FREEXL_CELL_INT ? cell.value.int_value : cell.value.double_value));
        return cell.value.text_value != nullptr ? trimmed(cell.value.text_value) : std::string_view();
    }

    std::unique_ptr<const void, decltype(&freexl_close)> workbook_{nullptr, freexl_close};
    unsigned sheetCount_ = 0;
    unsigned rowCount_ = 0;
    unsigned short columnCount_ = 0;
    unsigned nextRow_ = 0;
    std::deque<std::string> numbers_;
};

} // namespace

std::unique_ptr<RowSource> openXlsWorkbook(const Path& file, std::uintmax_t maxSize) {
    return std::make_unique<XlsWorkbook>(file, maxSize);
}

} // namespace pantomo
