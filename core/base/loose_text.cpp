#include "core/base/loose_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace pantomo {
namespace {

/// Maps the full-width forms U+FF01 to U+FF5E, which East Asian keyboards produce, to ASCII, and the no-break and
/// ideographic spaces to a space.
std::string foldFullWidth(std::string_view text) {
    if (text.find_first_of("\xC2\xE3\xEF") == std::string_view::npos)
        return std::string(text);
    std::string folded;
    while (!text.empty()) {
        const bool isFullWidth = text.size() >= 3 && (text.starts_with("\xEF\xBC") || text.starts_with("\xEF\xBD"));
        const int code = isFullWidth ? ' ' + ((text[1] & 1) << 6 | (text[2] & 0x3F)) : 0;
        const std::size_t spaceSize = text.starts_with("\xC2\xA0") ? 2 : text.starts_with("\xE3\x80\x80") ? 3 : 0;
        const bool isAscii = code > ' ' && code <= '~';
        folded += isAscii ? static_cast<char>(code) : spaceSize > 0 ? ' ' : text.front();
        text.remove_prefix(isAscii ? 3 : std::max(spaceSize, 1UZ));
    }
    return folded;
}

} // namespace

std::string plainName(std::string_view text) {
    std::string name;
    for (const char character : foldFullWidth(text)) {
        if (character >= 'A' && character <= 'Z')
            name += static_cast<char>(character - 'A' + 'a');
        else if ((character >= 'a' && character <= 'z') || (character >= '0' && character <= '9') ||
                 (character & 0x80) != 0)
            name += character;
    }
    return name;
}

std::optional<double> parseNumber(std::string_view cell) {
    std::string text = foldFullWidth(cell.starts_with('+') ? cell.substr(1) : cell);
    std::ranges::replace(text, ',', '.');
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number))
        return std::nullopt;
    return number;
}

} // namespace pantomo
