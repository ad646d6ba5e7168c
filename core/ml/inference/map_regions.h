#pragma once

#include "core/domain/mask.h"

#include <opencv2/core/mat.hpp>

namespace pantomo::ml {

/// A connected region of a network's output map.
struct MapRegion {
    Mask mask;       ///< in image pixels; never empty
    double peak = 0; ///< the highest value of the map in the region
};

/// Returns the regions where the CV_32F `map` exceeds `threshold` over at least `minArea` of its elements. The map
/// covers `view` of the image, and the masks are clipped to `picture`.
std::vector<MapRegion> findMapRegions(const cv::Mat& map, double threshold, int minArea, const Box& view,
                                      const Box& picture);

} // namespace pantomo::ml
