#pragma once

#include "core/domain/analysis.h"
#include "core/ml/inference/map_regions.h"

/// The segmenter misses most roots that have lost their crown. The classifier's evidence map shows them.
namespace pantomo::ml {

inline constexpr std::string_view rootFragmentId = "root_fragment";

/// Adds each root that lies outside all of `analysis.teeth` as a tooth without predictions, and returns the new
/// numbers. A root gets the free site between its neighbours that best fits its position. It is merged into an added
/// root that it nearly touches, and is otherwise left out if no site is free. The teeth stay sorted by id.
std::vector<int> addRootFragments(std::vector<MapRegion> roots, Analysis& analysis);

/// Removes those of the `addedNumbers` that are not predicted to be root fragments.
void removeUnconfirmedRoots(const std::vector<int>& addedNumbers, Analysis& analysis);

} // namespace pantomo::ml
