#pragma once

#include "core/features/reports/extractor.h"

#include <optional>

namespace pantomo::reports {

/// Extracted (tooth, condition) pairs against the expected ones, summed over items.
struct Score {
    int items = 0;
    int found = 0;
    int spurious = 0;
    int missed = 0;
    std::vector<std::string> errors; ///< for each item that is not all right: its line, its text and the differences

    /// Empty when nothing was expected or extracted.
    std::optional<double> f1() const;
};

/// Reads a table with the columns "text" and "findings", the latter like "36:caries 48:included_impacted".
Score scoreTable(const Path& table, Extractor& extractor);

} // namespace pantomo::reports
