#pragma once

#include "core/project/storage/database.h"

#include <vector>

namespace pantomo {

/// SQLite's complaints after reading every page, index and reference, up to a few; none if it is sound.
std::vector<std::string> databaseFaults(const Database& database);

} // namespace pantomo
