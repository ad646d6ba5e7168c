#pragma once

#include "core/domain/analysis.h"

#include <map>

/// Layers may number one tooth differently, so what one layer says of a tooth reaches another by the outline.
namespace pantomo {

/// The tooth with this id, or null.
const Tooth* findTooth(const Analysis& analysis, int id);

/// For the id of each tooth in `from`, the id of the same tooth in `to`, if it has one. No tooth is matched twice.
std::map<int, int> matchTeeth(const std::vector<Tooth>& from, const std::vector<Tooth>& to);

/// Gives each tooth the predictions for its outline. For each condition, the first layer that has it counts.
/// A tooth that no model outlined gets none, and neither does an implant. The analysis then names every model that it
/// took from.
void attachPredictions(Analysis& analysis, const std::vector<Analysis>& modelLayers);

} // namespace pantomo
