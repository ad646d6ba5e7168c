#pragma once

#include "core/formats/tables/table_reader.h"

namespace pantomo {

/// Whether a spreadsheet would evaluate the text. Leading apostrophes and spaces are ignored, so that text which is
/// already escaped survives a round trip.
bool looksLikeFormula(std::string_view text);

/// Builds a comma-separated table. Text that a spreadsheet would run as a formula gets an apostrophe in front, which
/// TableReader takes off again. Numbers are written in full and with a point, in every locale.
class CsvWriter {
public:
    explicit CsvWriter(const std::vector<std::string>& header);

    CsvWriter& add(std::string_view text);
    template <class Number>
        requires std::is_arithmetic_v<Number>
    CsvWriter& add(Number number) {
        if constexpr (std::is_integral_v<Number>)
            return addRaw(std::to_string(number));
        else
            return addReal(number);
    }
    /// An empty cell if there is no value.
    template <class T>
    CsvWriter& add(const std::optional<T>& value) {
        return value ? add(*value) : addRaw({});
    }
    void endRow();

    template <class... Cells>
    void row(const Cells&... cells) {
        (add(cells), ...);
        endRow();
    }

    const std::string& text() const { return text_; }

private:
    CsvWriter& addRaw(std::string_view cell);
    CsvWriter& addReal(double number);

    std::string text_;
    bool rowOpen_ = false;
};

} // namespace pantomo
