#pragma once

#include "core/base/message.h"

#include <algorithm>
#include <vector>

namespace pantomo {

/// Between an enumeration and its names in files, given as a list in the order of the values.
template <class Enum>
const std::string& idOf(Enum value, const std::vector<std::string>& ids) {
    return ids.at(static_cast<std::size_t>(value));
}

inline std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ") {
    std::string text;
    for (const std::string& part : parts)
        text.append(&part == parts.data() ? "" : separator).append(part);
    return text;
}

template <class Enum>
Enum fromId(std::string_view id, const std::vector<std::string>& ids) {
    const auto found = std::ranges::find(ids, id);
    if (found == ids.end())
        throw Error("'%1' is none of: %2", id, joined(ids));
    return static_cast<Enum>(found - ids.begin());
}

} // namespace pantomo
