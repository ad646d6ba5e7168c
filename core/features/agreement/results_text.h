#pragma once

#include "core/features/agreement/results.h"

namespace pantomo {

/// The caveats, the primary outcome and the tables, for a terminal.
std::string resultsText(const Results& results);

} // namespace pantomo
