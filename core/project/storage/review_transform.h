#pragma once

#include "core/domain/mask.h"
#include "core/project/storage/project.h"

#include <functional>
#include <utility>

namespace pantomo {

/// A flip or rotation of a radiograph. Sizes are in pixels; points are continuous image coordinates.
struct ReviewTransform {
    int oldWidth = 0;
    int oldHeight = 0;
    int newWidth = 0;
    int newHeight = 0;
    std::function<Mask(const Mask&)> transformMask;
    std::function<std::pair<double, double>(double x, double y)> transformPoint;
    std::function<int(int toothId)> renumberTooth; ///< a bijection on tooth ids
};

/// Applies `transform` to the outlines, verdicts, charting and annotations of every reader. Call it inside a
/// transaction, after the radiograph's size has been updated.
///
/// An unsigned history is renumbered throughout. A signed history keeps its tooth numbers, and the amendment in
/// progress gets one further revision that renumbers it, so that its addendum shows the old numbers. Throws Error for
/// a signed report that nobody is amending.
void transformReviews(Project& project, Id radiograph, const ReviewTransform& transform);

} // namespace pantomo
