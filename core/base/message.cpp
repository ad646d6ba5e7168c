#include "core/base/message.h"

#include "core/base/files.h"
#include "core/base/language.h"

#include <array>
#include <charconv>

namespace pantomo::detail {

std::string fillMessage(const char* pattern, std::initializer_list<std::string> arguments) {
    if (const std::string* translation = currentCatalogue().find(pattern))
        pattern = translation->c_str();
    std::string text;
    for (const char* at = pattern; *at != '\0'; ++at) {
        const int index = at[0] == '%' ? at[1] - '1' : -1;
        if (index >= 0 && index < static_cast<int>(arguments.size())) {
            text += arguments.begin()[index];
            ++at;
        } else {
            text += *at;
        }
    }
    return text;
}

std::string numberText(double value) {
    std::array<char, 32> digits{};
    const auto result =
        std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::general, 6);
    return {digits.data(), result.ptr};
}

std::string pathText(const std::filesystem::path& path) {
    return toUtf8(path);
}

} // namespace pantomo::detail
