#pragma once

#include "core/stats/ratings.h"

#include <string_view>

/// The ways in which people and spreadsheets spell the cells of a ratings table.
namespace pantomo::spelling {

/// Empty if the cell is no answer that we know.
std::optional<Answer> answer(std::string_view cell);
std::optional<Group> group(std::string_view cell);
/// From names such as "Expert 2" or "Ana (student)".
std::optional<Group> groupInName(std::string_view name);
/// The id of a built-in condition for any spelling of its id or name, and otherwise the cell itself.
std::string condition(std::string_view cell);

} // namespace pantomo::spelling
