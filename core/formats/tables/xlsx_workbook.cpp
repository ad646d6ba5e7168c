#include "core/base/loose_text.h"
#include "core/base/zip/office_package.h"
#include "core/formats/tables/row_source.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <deque>
#include <format>

namespace pantomo {
namespace {

/// The parsed tree takes up to 28 times the size of its XML.
constexpr std::uintmax_t maxWorksheetSize = 100 * mebibyte;
constexpr std::size_t maxStyleCount = 65'536; // above Excel's own limit

std::optional<std::size_t> parseIndex(std::string_view text, int base = 10) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(index) : std::nullopt;
}

/// Concatenates the runs of a string item, without phonetic guides, and decodes escapes such as _x000D_.
std::string readStringItem(const pugi::xml_node& item) {
    std::string escaped = findChild(item, "t").child_value();
    for (const pugi::xml_node& run : item.children())
        if (getLocalName(run) == "r")
            escaped += findChild(run, "t").child_value();
    if (!escaped.contains("_x00"))
        return escaped;
    std::string text;
    for (std::string_view rest = escaped; !rest.empty();) {
        const bool isEscape = rest.starts_with("_x00") && rest.size() >= 7 && rest[6] == '_';
        const std::size_t code = isEscape ? parseIndex(rest.substr(4, 2), 16).value_or(0) : 0;
        const bool isAscii = code > 0 && code < 0x80;
        text += isAscii ? static_cast<char>(code) : rest.front();
        rest.remove_prefix(isAscii ? 7 : 1);
    }
    return text;
}

/// The parts of a number format that change a cell's meaning.
struct NumberFormat {
    bool isDate = false;
    std::size_t digitCount = 0; ///< of a format such as 0000, which pads identifiers with zeros
};

NumberFormat parseNumberFormat(std::string_view code) {
    if (code.find_first_not_of('0') == std::string_view::npos)
        return {false, std::min<std::size_t>(code.size(), 30)};
    char literalEnd = '\0';
    for (std::size_t index = 0; index < code.size(); ++index) {
        const char character = code[index];
        if (literalEnd != '\0')
            literalEnd = character == literalEnd ? '\0' : literalEnd;
        else if (character == '"' || character == '[')
            literalEnd = character == '[' ? ']' : '"';
        else if (character == '\\')
            ++index;
        else if (std::string_view("dDyY").contains(character))
            return {true};
    }
    return {};
}

/// Reads the cells from the parts that libzip and pugixml provide. FreeXL 2.0 is not used, because it keeps only the
/// last run of a formatted cell, drops inline strings, and returns 0 for a formula's text result.
class XlsxWorkbook final : public RowSource {
public:
    XlsxWorkbook(const Path& file, std::uintmax_t maxSize) : package_(file, std::min(maxSize, maxWorksheetSize)) {
        const std::string mainPart = package_.getMainPart("xl/workbook.xml");
        const pugi::xml_document document = package_.hasPart(mainPart) && mainPart.ends_with(".xml")
                                                ? package_.parsePart(mainPart)
                                                : pugi::xml_document();
        const pugi::xml_node workbook = document.document_element();
        if (getLocalName(workbook) != "workbook")
            throw Error("%1: this table format is not supported; save the table as .xlsx or .csv", file);
        const std::string_view date1904 = getAttribute(findChild(workbook, "workbookPr"), "date1904");
        uses1904Epoch_ = date1904 == "1" || date1904 == "true";
        std::map<std::string, std::string, std::less<>> sheetParts;
        for (const auto& [id, type, part] : package_.getRelationships(mainPart)) {
            if (type == "worksheet")
                sheetParts[id] = part;
            else if (type == "sharedStrings" && sharedStrings_.empty())
                readSharedStrings(package_.parsePart(part));
            else if (type == "styles" && formats_.empty())
                readStyles(package_.parsePart(part));
        }
        for (const pugi::xml_node& sheet : findChild(workbook, "sheets").children()) {
            const auto part = sheetParts.find(getAttribute(sheet, "id"));
            const std::string_view state = getAttribute(sheet, "state");
            if (part != sheetParts.end() && (state.empty() || state == "visible"))
                sheets_.emplace_back(getAttribute(sheet, "name"), sheetParts.extract(part).mapped());
        }
    }

    std::size_t getSectionCount() const override { return sheets_.size(); }
    std::string getSheetName(std::size_t index) const override { return sheets_[index].first; }

    void openSection(std::size_t index) override {
        worksheet_.reset();
        worksheet_ = package_.parsePart(sheets_[index].second);
        nextRow_ = findChild(worksheet_.document_element(), "sheetData").first_child();
        line_ = 0;
    }

    bool readRow(Row& row, std::size_t /*columnCount*/) override {
        while (nextRow_ && getLocalName(nextRow_) != "row")
            nextRow_ = nextRow_.next_sibling();
        if (!nextRow_)
            return false;
        values_.clear();
        row.line = line_ = std::clamp(nextRow_.attribute("r").as_int(line_ + 1), 0, 100'000'000);
        std::size_t column = 0;
        for (const pugi::xml_node& cell : nextRow_.children()) {
            if (getLocalName(cell) != "c")
                continue;
            column = parseColumn(cell.attribute("r").value()).value_or(column + 1);
            const std::string_view value = trimmed(readCell(cell, row));
            if (column > maxColumnCount) {
                row.error = message("the row has more than %1 cells", maxColumnCount);
                break;
            }
            if (!value.empty()) {
                row.cells.resize(std::max(row.cells.size(), column));
                row.cells[column - 1] = value;
            }
        }
        nextRow_ = nextRow_.next_sibling();
        return true;
    }

private:
    /// The 1-based column of a reference such as "AB12".
    static std::optional<std::size_t> parseColumn(std::string_view reference) {
        std::size_t column = 0;
        for (const char letter : reference.substr(0, 4))
            if (letter >= 'A' && letter <= 'Z')
                column = column * 26 + static_cast<std::size_t>(letter - 'A' + 1);
        return column > 0 ? std::optional(column) : std::nullopt;
    }

    void readSharedStrings(const pugi::xml_document& document) {
        for (const pugi::xml_node& item : document.document_element().children())
            if (getLocalName(item) == "si")
                sharedStrings_.push_back(readStringItem(item));
    }

    void readStyles(const pugi::xml_document& document) {
        std::map<int, NumberFormat> formatsById;
        for (const int builtInDateId : {14, 15, 16, 17, 22})
            formatsById[builtInDateId].isDate = true;
        for (const pugi::xml_node& format : findChild(document.document_element(), "numFmts").children())
            formatsById[format.attribute("numFmtId").as_int(-1)] =
                parseNumberFormat(getAttribute(format, "formatCode"));
        for (const pugi::xml_node& style : findChild(document.document_element(), "cellXfs").children())
            if (getLocalName(style) == "xf" && formats_.size() < maxStyleCount)
                formats_.push_back(formatsById[style.attribute("numFmtId").as_int()]);
    }

    std::string formatNumber(double value, const NumberFormat& format) const {
        using namespace std::chrono;
        const bool isWhole = value == std::floor(value);
        if (format.isDate && value >= 0 && value < 2'900'000) {
            const sys_days epoch = uses1904Epoch_ ? sys_days(1904y / 1 / 1) : sys_days(1899y / 12 / 30);
            const sys_seconds time = epoch + seconds(std::llround(value * 86400));
            return isWhole ? std::format("{:%F}", time) : std::format("{:%F %T}", time);
        }
        std::string text = formatCellNumber(value);
        if (isWhole && value >= 0 && text.size() < format.digitCount)
            text.insert(0, format.digitCount - text.size(), '0');
        return text;
    }

    std::string_view readCell(const pugi::xml_node& cell, Row& row) {
        const std::string_view type = cell.attribute("t").value();
        if (type == "inlineStr")
            return values_.emplace_back(readStringItem(findChild(cell, "is")));
        const std::string_view value = findChild(cell, "v").child_value();
        if (value.empty() && type != "str" && findChild(cell, "f"))
            row.error = message("cell %1 has a formula without a stored result; open the workbook in a spreadsheet "
                                "program and save it",
                                cell.attribute("r").value());
        if (type == "s" && !value.empty()) {
            if (const auto index = parseIndex(value); index && *index < sharedStrings_.size())
                return sharedStrings_[*index];
            row.error = message("the workbook is damaged: the text of cell %1 is missing", cell.attribute("r").value());
        }
        const std::optional<double> number = type.empty() || type == "n" ? parseNumber(value) : std::nullopt;
        if (!number)
            return value;
        const std::size_t style = cell.attribute("s").as_uint();
        return values_.emplace_back(formatNumber(*number, style < formats_.size() ? formats_[style] : NumberFormat()));
    }

    OfficePackage package_;
    std::vector<std::pair<std::string, std::string>> sheets_; ///< name and part
    std::vector<std::string> sharedStrings_;
    std::vector<NumberFormat> formats_; ///< by style index
    bool uses1904Epoch_ = false;
    pugi::xml_document worksheet_;
    pugi::xml_node nextRow_;
    int line_ = 0;
    std::deque<std::string> values_;
};

} // namespace

std::string formatCellNumber(double value) {
    return std::format("{:.15g}", value);
}

std::unique_ptr<RowSource> openXlsxWorkbook(const Path& file, std::uintmax_t maxSize) {
    return std::make_unique<XlsxWorkbook>(file, maxSize);
}

} // namespace pantomo
