#include "core/formats/tables/csv.h"

#include <array>
#include <charconv>

namespace pantomo {

bool looksLikeFormula(std::string_view text) {
    const std::size_t first = text.find_first_not_of("' ");
    return first != std::string_view::npos && std::string_view("=+-@\t\r").contains(text[first]);
}

CsvWriter::CsvWriter(const std::vector<std::string>& header) {
    for (const std::string& name : header)
        add(name);
    endRow();
}

CsvWriter& CsvWriter::add(std::string_view text) {
    const std::string guard = looksLikeFormula(text) ? "'" : "";
    // Semicolons and tabs are quoted too: a spreadsheet in another locale would start a new cell at them.
    if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos)
        return addRaw(guard + std::string(text));
    std::string quoted = '"' + guard;
    for (const char character : text)
        quoted.append(character == '"' ? 2 : 1, character);
    return addRaw(quoted + '"');
}

CsvWriter& CsvWriter::addReal(double number) {
    std::array<char, 32> digits{};
    return addRaw({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr});
}

CsvWriter& CsvWriter::addRaw(std::string_view cell) {
    // Quoting the second cell distinguishes a multi-line first cell from rows between two stray quotation marks.
    const std::size_t quote = rowOpen_ && text_.ends_with('"') ? text_.rfind('"', text_.size() - 2) : std::string::npos;
    const bool followsMultilineKey = quote != std::string::npos && (quote == 0 || text_[quote - 1] == '\n') &&
                                     text_.find_first_of("\r\n", quote) != std::string::npos;
    const std::string_view enclosure = followsMultilineKey && !cell.starts_with('"') ? "\"" : "";
    if (rowOpen_)
        text_ += ',';
    text_.append(enclosure).append(cell).append(enclosure);
    rowOpen_ = true;
    return *this;
}

void CsvWriter::endRow() {
    text_ += '\n';
    rowOpen_ = false;
}

} // namespace pantomo
