#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pantomo::reports {

/// A report's items: its numbered topics without their numbers, or else its paragraphs. Wrapped lines are joined, and
/// a heading such as "Caries:" is put before each entry of its list.
std::vector<std::string> splitItems(std::string_view report);

} // namespace pantomo::reports
