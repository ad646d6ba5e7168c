#pragma once

#include <vector>

namespace pantomo::ml {

/// Gives each row at most one column and each column to at most one row, so that the sum of the gains is greatest
/// (the Hungarian method). Returns each row's column, or -1. A pair whose gain is not positive is never made.
std::vector<int> bestAssignment(const std::vector<std::vector<double>>& gains);

} // namespace pantomo::ml
