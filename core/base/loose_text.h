#pragma once

#include <optional>
#include <string>

/// Names and numbers as people type them.
namespace pantomo {

/// Without spaces, tabs and no-break spaces at its ends.
inline std::string_view trimmed(std::string_view text) {
    constexpr std::string_view noBreakSpace = "\xC2\xA0";
    const auto isBlank = [](char character) { return character == ' ' || character == '\t'; };
    while (!text.empty() && (isBlank(text.front()) || text.starts_with(noBreakSpace)))
        text.remove_prefix(isBlank(text.front()) ? 1 : noBreakSpace.size());
    while (!text.empty() && (isBlank(text.back()) || text.ends_with(noBreakSpace)))
        text.remove_suffix(isBlank(text.back()) ? 1 : noBreakSpace.size());
    return text;
}

/// Without case, spaces and punctuation, so that "Reader ID" and "reader_id" are one name.
std::string plainName(std::string_view text);

/// A whole cell as a number, with a point or a comma before the decimals. Empty if it is anything else.
std::optional<double> parseNumber(std::string_view cell);

} // namespace pantomo
