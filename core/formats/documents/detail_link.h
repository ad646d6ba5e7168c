#pragma once

#include <any>

namespace pantomo {

/// Identifies the records behind a table cell or a chart point. Only the feature that built the table or chart knows
/// the value's type; views pass it back when the user activates the cell or point. Empty if there are no details.
using DetailLink = std::any;

} // namespace pantomo
