#include "core/base/loose_text.h"
#include "core/base/text/text_decoding.h"
#include "core/formats/tables/csv.h"
#include "core/formats/tables/row_source.h"

#include <algorithm>
#include <deque>
#include <ranges>

namespace pantomo {
namespace {

constexpr std::string_view delimiters = ",;\t|";

bool isAsciiDigit(char character) {
    return character >= '0' && character <= '9';
}

/// Reduces each run of letters to 'a' and each run of digits to '9', so that the keys of one table compare equal.
std::string getKeyPattern(std::string_view key) {
    std::string pattern;
    for (const char character : key) {
        const bool isLetter = (character & 0x80) != 0 || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
        const char type = isAsciiDigit(character) ? '9' : isLetter ? 'a' : character;
        if (!pattern.ends_with(type))
            pattern += type;
    }
    return pattern;
}

class DelimitedText final : public RowSource {
public:
    explicit DelimitedText(std::string text) : text_(std::move(text)) {}

    std::size_t getSectionCount() const override { return delimiters.size(); }
    std::string getSheetName(std::size_t /*index*/) const override { return {}; }

    void openSection(std::size_t index) override {
        delimiter_ = delimiters[index];
        offset_ = 0;
        line_ = 1;
    }

    bool readRow(Row& row, std::size_t columnCount) override {
        if (offset_ >= text_.size())
            return false;
        unquotedCells_.clear();
        row.line = line_++;
        do {
            std::string_view cell = trimmed(readCell(row, columnCount));
            if (cell.starts_with('\'') && looksLikeFormula(cell))
                cell.remove_prefix(1);
            if (row.cells.size() < maxColumnCount)
                row.cells.push_back(cell);
            else if (row.error.empty())
                row.error = message("the row has more than %1 cells", maxColumnCount);
        } while (text_[offset_++] == delimiter_);
        if (offset_ < text_.size() && text_[offset_ - 1] == '\r' && text_[offset_] == '\n')
            ++offset_;
        return true;
    }

private:
    // The only zero byte in text_ is its terminator.
    bool endsCell(char character) const {
        return character == delimiter_ || character == '\n' || character == '\r' || character == '\0';
    }

    std::string_view readUntilCellEnd() {
        const char* const begin = text_.data() + offset_;
        const char* end = begin;
        while (!endsCell(*end))
            ++end;
        offset_ += end - begin;
        return {begin, end};
    }

    std::string_view readCell(Row& row, std::size_t columnCount) {
        while (text_[offset_] == ' ')
            ++offset_;
        return text_[offset_] == '"' && row.cells.size() < maxColumnCount ? readQuotedCell(row, columnCount)
                                                                          : readUntilCellEnd();
    }

    std::string_view readQuotedCell(Row& row, std::size_t columnCount) {
        std::string& cell = unquotedCells_.emplace_back();
        for (;;) {
            const std::size_t quote = text_.find('"', ++offset_);
            if (quote == std::string::npos) {
                offset_ = text_.size();
                row.error = message("a quotation mark is never closed; the file may be cut short");
                return cell;
            }
            cell.append(text_, offset_, quote - offset_);
            offset_ = quote + 1;
            if (text_[offset_] != '"')
                break;
            cell += '"';
        }
        const std::string_view suffix = readUntilCellEnd();
        if (cell.find_first_of("\r\n") != std::string::npos) {
            line_ += static_cast<int>(std::ranges::count(cell, cell.contains('\n') ? '\n' : '\r'));
            if (!trimmed(suffix).empty() || containsRows(cell, row, columnCount))
                row.error =
                    message("a quoted cell starts here and contains whole rows, up to line %1; remove the stray "
                            "quotation mark, or save the table as .xlsx",
                            line_ - 1);
        }
        return cell += suffix;
    }

    /// Counts delimiters as a program writes them. Prose has a space after a comma, or digits on both sides.
    std::size_t countFieldDelimiters(std::string_view line, bool isProse) const {
        std::size_t count = 0;
        for (std::size_t index = 1; index < line.size(); ++index) {
            const char next = index + 1 < line.size() ? line[index + 1] : ' ';
            const bool isInsideNumber = delimiter_ == ',' && isAsciiDigit(line[index - 1]) && isAsciiDigit(next);
            count += line[index] == delimiter_ && next != ' ' && !(isProse && isInsideNumber) ? 1 : 0;
        }
        return count;
    }

    /// Whether the last field of `line` has the same type as the last field of the row that is being read.
    bool endsLikeCurrentRow(std::string_view line) const {
        const auto getLastFieldType = [this](std::string_view fields) {
            std::string_view field = fields.substr(fields.rfind(delimiter_) + 1);
            field = trimmed(field.substr(0, field.find('\r')));
            return std::tuple(parseNumber(field).has_value(), std::ranges::any_of(field, isAsciiDigit),
                              field.contains(' '));
        };
        const std::string_view rest = std::string_view(text_).substr(offset_);
        return getLastFieldType(line) == getLastFieldType(rest.substr(0, rest.find_first_of("\r\n")));
    }

    /// Whether the lines of a multi-line `cell` are rows of the table, enclosed by two stray quotation marks.
    bool containsRows(std::string_view cell, const Row& row, std::size_t columnCount) const {
        if (columnCount < 2)
            return false;
        const auto lines = cell | std::views::split(cell.contains('\n') ? '\n' : '\r') |
                           std::views::transform([](auto line) { return std::string_view(line); }) |
                           std::views::filter([](std::string_view line) { return line.size() > 1; }) |
                           std::views::take(maxColumnCount) | std::ranges::to<std::vector>();
        if (lines.empty())
            return false;
        const std::size_t column = row.cells.size();
        const bool isProse = column < 2 && lines.front().contains(' ');
        if (column == 0) // escaped quotation marks, or a quoted second cell, show that a program quoted the cell
            return !cell.contains('"') &&
                   !std::string_view(text_).substr(offset_).starts_with(std::string{delimiter_, '"'}) &&
                   countFieldDelimiters(lines.front(), isProse) >= columnCount - 1 && endsLikeCurrentRow(lines.front());
        const std::string_view key = row.cells.front();
        bool areAllRows = lines.size() > 1;
        for (std::size_t index = 1; index < lines.size(); ++index) {
            const std::string_view line = lines[index];
            const std::string_view lineKey = line.substr(0, line.find(delimiter_));
            const bool hasFields = countFieldDelimiters(line, isProse) >= column;
            if (hasFields && getKeyPattern(lineKey) == getKeyPattern(key) &&
                std::abs(std::ssize(lineKey) - std::ssize(key)) <= 2)
                return true;
            areAllRows = areAllRows && hasFields && (key.contains(' ') || !lineKey.contains(' ')) &&
                         !lineKey.ends_with(':') &&
                         std::ranges::any_of(lineKey, isAsciiDigit) == std::ranges::any_of(key, isAsciiDigit);
        }
        return areAllRows;
    }

    std::string text_;
    char delimiter_ = ',';
    std::size_t offset_ = 0;
    int line_ = 1;
    std::deque<std::string> unquotedCells_;
};

} // namespace

std::unique_ptr<RowSource> openDelimitedText(const Path& file, std::uintmax_t maxSize) {
    return std::make_unique<DelimitedText>(readTextFile(file, maxSize));
}

} // namespace pantomo
