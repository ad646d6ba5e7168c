#pragma once

#include "core/stats/ratings.h"

/// Stand-ins for names, which may be those of files or people.
namespace pantomo {

/// Such as "c007" for the index 6. All codes of one count have the same length.
std::string neutralCode(const char* prefix, std::size_t index, std::size_t count);

/// Cases and patients are numbered in the order of their names, which leaves the bootstrap's draws as they were.
std::vector<RatedCase> withNeutralCodes(std::vector<RatedCase> cases);

} // namespace pantomo
