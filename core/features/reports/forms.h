#pragma once

#include <string>
#include <string_view>

namespace pantomo::reports {

/// Rewrites check boxes, and tab-separated tables of teeth by conditions, as sentences. Unchecked options are removed.
/// A cell or an option whose state is unknown becomes a question.
std::string expandForms(std::string_view report);

} // namespace pantomo::reports
