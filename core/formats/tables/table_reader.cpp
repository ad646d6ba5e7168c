#include "core/formats/tables/table_reader.h"

#include "core/base/ids.h"
#include "core/base/loose_text.h"

#include <algorithm>
#include <array>
#include <fstream>

namespace pantomo {
namespace {

constexpr int maxHeaderRow = 50;

std::unique_ptr<RowSource> openRowSource(const Path& file, std::uintmax_t maxSize) {
    std::string signature(4, '\0');
    if (std::error_code error; is_regular_file(file, error))
        std::ifstream(file, std::ios::binary).read(signature.data(), std::ssize(signature));
    if (signature == "PK\x03\x04")
        return openXlsxWorkbook(file, maxSize);
    if (signature == "\xD0\xCF\x11\xE0")
        return openXlsWorkbook(file, maxSize);
    return openDelimitedText(file, maxSize);
}

} // namespace

TableReader::TableReader(const Path& file, const std::vector<ColumnNames>& required, std::uintmax_t maxSize)
    : file_(file), source_(openRowSource(file, maxSize)) {
    findHeader(required);
}

bool TableReader::isTableFile(const Path& file) {
    constexpr std::array<std::string_view, 5> extensions = {"csv", "tsv", "xlsx", "xlsm", "xls"};
    return std::ranges::contains(extensions, plainName(toUtf8(file.extension())));
}

bool TableReader::readRow() {
    row_.cells.clear();
    row_.error.clear();
    if (!source_->readRow(row_, header_.size()))
        return false;
    while (!row_.cells.empty() && row_.cells.back().empty())
        row_.cells.pop_back();
    return true;
}

void TableReader::findHeader(const std::vector<ColumnNames>& required) {
    std::vector<ColumnNames> fewestMissing = required;
    for (; section_ < source_->getSectionCount(); ++section_) {
        source_->openSection(section_);
        bool hasContent = false;
        for (int index = 0; index < maxHeaderRow && readRow(); ++index) {
            hasContent = hasContent || !row_.cells.empty();
            std::vector<ColumnNames> missing = required;
            std::erase_if(missing, [&](const ColumnNames& names) {
                return std::ranges::find_first_of(row_.cells, names, {}, plainName, plainName) != row_.cells.end();
            });
            if (missing.empty() && !row_.cells.empty()) {
                header_.assign(row_.cells.begin(), row_.cells.end());
                if (!row_.error.empty())
                    throw rowError(row_.error);
                return;
            }
            if (missing.size() < fewestMissing.size())
                fewestMissing = missing;
        }
        if (hasContent && !getSheetName().empty())
            ignoredSheets_.push_back(getSheetName());
    }
    std::vector<std::string> names;
    names.reserve(fewestMissing.size());
    for (const ColumnNames& column : fewestMissing)
        names.push_back("'" + std::string(column.front()) + "'");
    throw Error("%1: the table needs a header row, and no row has the column %2", file_, joined(names));
}

bool TableReader::openNextSheet() {
    while (!getSheetName().empty() && section_ + 1 < source_->getSectionCount()) {
        source_->openSection(++section_);
        bool hasContent = false;
        for (int index = 0; index < maxHeaderRow && readRow(); ++index) {
            if (std::ranges::equal(row_.cells, header_, {}, plainName, plainName))
                return true;
            hasContent = hasContent || !row_.cells.empty();
        }
        if (hasContent)
            ignoredSheets_.push_back(getSheetName());
    }
    return false;
}

std::optional<std::size_t> TableReader::column(const ColumnNames& names) const {
    for (const std::string_view name : names) {
        const std::string key = plainName(name);
        if (std::ranges::count(header_, key, plainName) > 1)
            throw Error("%1: the header has the column '%2' twice", file_, name);
        if (const auto found = std::ranges::find(header_, key, plainName); found != header_.end())
            return static_cast<std::size_t>(found - header_.begin());
    }
    return std::nullopt;
}

bool TableReader::next() {
    if (isFinished_)
        return false;
    do {
        while (readRow()) {
            if (!row_.error.empty())
                throw rowError(row_.error);
            if (row_.cells.size() > header_.size())
                throw rowError(
                    message("the row has %1 cells, and the header has %2", row_.cells.size(), header_.size()));
            // Concatenated tables repeat their header.
            if (!row_.cells.empty() && !std::ranges::equal(row_.cells, header_))
                return true;
        }
    } while (openNextSheet());
    isFinished_ = true;
    return false;
}

Error TableReader::rowError(const std::string& cause) const {
    const std::string sheet = getSheetName();
    return sheet.empty() ? Error("%1, line %2: %3", file_, row_.line, cause)
                         : Error("%1, sheet '%2', row %3: %4", file_, sheet, row_.line, cause);
}

} // namespace pantomo
