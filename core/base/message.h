#pragma once

#include <filesystem>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace pantomo {

namespace detail {
std::string fillMessage(const char* pattern, std::initializer_list<std::string> arguments);
std::string numberText(double value);
std::string pathText(const std::filesystem::path& path);

template <class T>
std::string argumentText(const T& value) {
    if constexpr (std::is_integral_v<T>)
        return std::to_string(value);
    else if constexpr (std::is_floating_point_v<T>)
        return numberText(value);
    else if constexpr (std::is_same_v<T, std::filesystem::path>)
        return pathText(value);
    else
        return std::string(value);
}
} // namespace detail

/// A sentence for the user, in UTF-8, with %1 to %9 replaced by the arguments. The pattern must be a literal, so that
/// it can be collected for translation. A percent sign inside an argument stays as it is.
template <class... Arguments>
std::string message(const char* pattern, const Arguments&... arguments) {
    return detail::fillMessage(pattern, {detail::argumentText(arguments)...});
}

/// Bad input or a failure that the user must hear of. Its text names the thing and the cause.
class Error : public std::runtime_error {
public:
    template <class... Arguments>
    explicit Error(const char* pattern, const Arguments&... arguments)
        : std::runtime_error(message(pattern, arguments...)) {}
};

} // namespace pantomo
