#pragma once

#include "core/features/caries/summary.h"
#include "core/formats/documents/table.h"

/// The numbers are those of the caries paper's tables. A table that a run has nothing for has no rows.
namespace pantomo::caries::tables {

/// The means of the main methods, with intervals.
ResultTable overview(const Summary& summary);
/// Table 3.
ResultTable deep(const Summary& summary);
/// Table 4.
ResultTable fused(const Summary& summary);
ResultTable gains(const Summary& summary);
/// Table 5.
ResultTable classifiers(const Summary& summary);
ResultTable choices(const Summary& summary);
/// Table 6.
ResultTable times(const Summary& summary);

/// A row for each of caries::mistakes().
ResultTable mistakes(const Summary& summary);

/// Those before it that have rows, each with a name for its file.
std::vector<std::pair<std::string, ResultTable>> all(const Summary& summary);

/// How many teeth of each class and patients there were, and how they were tested.
std::string headline(const Summary& summary);

} // namespace pantomo::caries::tables
