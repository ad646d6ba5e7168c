#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pantomo {

/// Something that can be found on a tooth. Files, models and the database refer to it by `id`.
struct Condition {
    std::string id;
    std::string name;
    std::string definition;
    std::vector<std::string> aliases; ///< other names, as used by the classes of label files
    std::uint32_t colour = 0;         ///< 0xRRGGBB; ConditionCatalog replaces 0 with a colour from its palette
    std::vector<std::string> grades;  ///< the names of the ordinal grades from 1; grade 0 is "absent"
    bool isStudyDefault = true;       ///< if false, a study asks about it only when it is chosen
    std::string key;                  ///< the shortcut, which ConditionCatalog assigns; empty beyond 30 conditions
};

/// The study defaults of ConditionCatalog::getBuiltIn(): the conditions paper's thirteen in its order, then caries.
const std::vector<Condition>& builtInConditions();

/// The id stands in for the name of one that is not listed.
std::string nameOf(std::string_view id, const std::vector<Condition>& conditions);

} // namespace pantomo
