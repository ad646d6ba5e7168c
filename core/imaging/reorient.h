#pragma once

#include "core/base/files.h"
#include "core/domain/mask.h"
#include "core/domain/orientation.h"

#include <opencv2/core/mat.hpp>

namespace pantomo {

/// Shares the memory of `pixels` if `orientation` is the identity.
cv::Mat reorientPixels(const cv::Mat& pixels, const Orientation& orientation);
/// `imageSize` is the size before the transformation.
Box reorientBox(const Box& box, const Orientation& orientation, cv::Size imageSize);
Mask reorientMask(const Mask& mask, const Orientation& orientation, cv::Size imageSize);

/// A project keeps an image file's original bytes and encodes the user's flips and turns in its extension, which
/// loadRadiograph() obeys. Other processes and path-keyed caches therefore need nothing but the path.
Path getPathWithOrientation(const Path& file, const Orientation& orientation);
Orientation getPathOrientation(const Path& file);

} // namespace pantomo
