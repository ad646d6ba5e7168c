#pragma once

#include "core/domain/analysis.h"
#include "core/project/storage/project.h"

#include <map>

/// A tooth number that a label file states takes precedence over a model's number for the same tooth.
namespace pantomo {

/// Where a label file puts a tooth number.
struct StatedNumber {
    Mask mask;
    bool isOutline = false; ///< if false, `mask` is a lesion, a point or a line on the tooth
};
/// By tooth id.
using StatedNumbers = std::map<int, StatedNumber>;

/// `layer` is a layer of imported labels.
StatedNumbers loadStatedNumbers(const Project& project, Id layer);
void saveStatedNumbers(Project& project, Id layer, const StatedNumbers& numbers);

/// For each tooth of `teeth` that `numbers` locates, its id and the stated id.
std::map<int, int> matchStatedNumbers(const std::vector<Tooth>& teeth, const StatedNumbers& numbers);

/// Renumbers the matched teeth, adds the unmatched outlines, and removes the teeth whose numbers those take.
void applyStatedNumbers(std::vector<Tooth>& teeth, const StatedNumbers& numbers);

} // namespace pantomo
