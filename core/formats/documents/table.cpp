#include "core/formats/documents/table.h"

#include "core/base/ids.h"
#include "core/base/message.h"

#include <array>
#include <charconv>
#include <cmath>

namespace pantomo {
namespace {

std::string footnoteMark(std::size_t index) {
    static const std::vector<std::string> marks = {"¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    return marks.at(index);
}

} // namespace

std::size_t terminalWidth(std::string_view utf8) {
    return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0) != 0x80; }) +
           std::ranges::count_if(utf8, [](unsigned char byte) { return byte >= 0xE3 && byte <= 0xEF; });
}

std::vector<std::string> ResultTable::notes() const {
    std::vector<std::string> all = notes_;
    for (std::size_t index = 0; index < reasons_.size(); ++index)
        all.push_back(message("%1 Undefined: %2.", footnoteMark(index), reasons_[index]));
    if (hasInterval_)
        all.push_back(message("Ranges in parentheses are 95% confidence intervals."));
    if (maxUndefinedResamples_ > 0)
        all.push_back(message("† Undefined in up to %1 bootstrap resamples, which the interval leaves out.",
                              maxUndefinedResamples_));
    if (flatInterval_)
        all.push_back(message("An interval of no width means that the cases were too few to show any variation."));
    return all;
}

ResultTable& ResultTable::addRow(std::string heading, DetailLink link, bool summary) {
    rows_.push_back({{{std::move(heading), std::move(link)}}, summary});
    return *this;
}

ResultTable& ResultTable::text(std::string text, DetailLink link) {
    std::vector<TableCell>& cells = rows_.back().cells;
    if (!link.has_value())
        link = cells.front().link;
    cells.push_back({std::move(text), std::move(link)});
    return *this;
}

ResultTable& ResultTable::count(double count, DetailLink link) {
    return number(count, 0, std::move(link));
}

ResultTable& ResultTable::number(double value, int decimals, DetailLink link) {
    text(figureText(value, decimals), std::move(link));
    rows_.back().cells.back().number = Estimate{value};
    return *this;
}

ResultTable& ResultTable::pValue(double value) {
    number(value, 3).rows_.back().cells.back().text = formatPValue(value);
    return *this;
}

ResultTable& ResultTable::figure(std::optional<double> value, const std::string& reason, DetailLink link) {
    text(figureText(value), std::move(link));
    rows_.back().cells.back().number = Estimate{value};
    if (!value) {
        const std::size_t index = std::ranges::find(reasons_, reason) - reasons_.begin();
        if (index == reasons_.size())
            reasons_.push_back(reason);
        rows_.back().cells.back().text += ' ' + footnoteMark(index);
        rows_.back().cells.back().remark = message("Undefined: %1", reason);
    }
    return *this;
}

ResultTable& ResultTable::figure(const Estimate& estimate, DetailLink link) {
    if (!estimate.value)
        return figure(std::nullopt, describe(estimate.gap), std::move(link));
    text(figureText(estimate), std::move(link));
    rows_.back().cells.back().number = estimate;
    hasInterval_ = hasInterval_ || estimate.interval;
    flatInterval_ = flatInterval_ || (estimate.interval && estimate.interval->low == estimate.interval->high);
    if (estimate.undefinedResamples > 0) {
        maxUndefinedResamples_ = std::max(maxUndefinedResamples_, estimate.undefinedResamples);
        rows_.back().cells.back().text += " †";
        rows_.back().cells.back().remark = message("Undefined in %1 resamples", estimate.undefinedResamples);
    }
    return *this;
}

std::string ResultTable::plainText() const {
    std::vector<std::vector<std::string>> lines = {columns_};
    for (const Row& row : rows_) {
        lines.emplace_back();
        for (const TableCell& cell : row.cells)
            lines.back().push_back(cell.text);
    }
    std::vector<std::size_t> widths(columns_.size());
    for (const std::vector<std::string>& line : lines)
        for (std::size_t column = 0; column < line.size(); ++column)
            widths[column] = std::max(widths[column], terminalWidth(line[column]));
    std::string text = title_ + '\n';
    for (std::vector<std::string>& line : lines) {
        for (std::size_t column = 0; column + 1 < line.size(); ++column)
            line[column].append(widths[column] - terminalWidth(line[column]), ' ');
        text += "  " + joined(line, "  ") + '\n';
    }
    for (const std::string& note : notes())
        text += "  " + note + '\n';
    return text;
}

std::string ResultTable::toTabSeparatedText() const {
    std::string text;
    const auto addCell = [&](std::string cell, bool isNumber) {
        std::ranges::replace_if(cell, [](char byte) { return byte == '\t' || byte == '\n' || byte == '\r'; }, ' ');
        if (isNumber && cell.starts_with('-') && cell.contains(' '))
            cell.replace(0, 1, "−"); // with a hyphen, a spreadsheet would parse the interval as a formula
        else if (!isNumber && cell.find_first_of("=+-@\"") == cell.find_first_not_of(' ') && !cell.empty())
            cell.insert(0, "'");
        text += cell + '\t';
    };
    for (const std::string& column : columns_)
        addCell(column, false);
    for (const Row& row : rows_) {
        text.back() = '\n';
        for (const TableCell& cell : row.cells)
            addCell(cell.text, cell.number.has_value());
    }
    if (!text.empty())
        text.back() = '\n';
    return text;
}

std::string formatLimit(double limit) {
    return figureText(limit, std::abs(limit) < 0.0005 && std::abs(limit) >= 0.00005 ? 4 : 3);
}

std::string formatPValue(double value) {
    return value < 0.001 ? "< 0.001" : figureText(value);
}

std::string figureText(std::optional<double> value, int decimals) {
    if (!value)
        return "–";
    std::array<char, 340> digits{};                                                     // fits any finite double
    const double shown = std::abs(*value) < 0.5 * std::pow(10, -decimals) ? 0 : *value; // no "-0.000"
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), shown, std::chars_format::fixed, decimals).ptr};
}

std::string figureText(const Estimate& estimate) {
    if (!estimate.interval)
        return figureText(estimate.value);
    return message("%1 (%2 to %3)", figureText(estimate.value), formatLimit(estimate.interval->low),
                   formatLimit(estimate.interval->high));
}

} // namespace pantomo
