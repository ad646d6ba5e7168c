#pragma once

#include "core/base/files.h"
#include "core/base/loose_text.h"
#include "core/base/message.h"

#include <nlohmann/json.hpp>

/// Label files are written by many tools, some of which quote their numbers. For source files only.
namespace pantomo::json {

/// Accepts comments. Throws Error for invalid JSON, and for a nesting depth above 100, since copying or printing such a
/// document could overflow the stack. `Document` is nlohmann::json or nlohmann::ordered_json.
template <class Document = nlohmann::json>
Document parseText(std::string_view text);

/// Throws Error with the file's name and the cause.
nlohmann::json parseFile(const Path& file, std::uintmax_t limit);

inline double number(const nlohmann::json& value) {
    const auto parsed = value.is_number()   ? std::optional(value.get<double>())
                        : value.is_string() ? parseNumber(value.get<std::string>())
                                            : std::nullopt;
    if (!parsed || !(std::abs(*parsed) < 1e9))
        throw Error("%1 is not a usable number", value.dump().substr(0, 40));
    return *parsed;
}

/// A name or an id, which may be written as a number.
inline std::string text(const nlohmann::json& value) {
    if (value.is_number_float() && std::abs(value.get<double>()) < 1e18 && value == value.get<std::int64_t>())
        return std::to_string(value.get<std::int64_t>());
    return value.is_string() ? value.get<std::string>() : value.dump();
}

/// Labels made on Windows have its separators.
inline Path path(const nlohmann::json& value) {
    std::string name = value.get<std::string>();
    std::ranges::replace(name, '\\', '/');
    return toPath(name);
}

} // namespace pantomo::json
