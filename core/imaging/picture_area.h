#pragma once

#include "core/domain/mask.h"
#include <opencv2/core/mat.hpp>

namespace pantomo {

/// The largest connected part of a CV_8U image's non-zero pixels, whose top left lies at `origin`.
Mask largestPart(const cv::Mat& image, cv::Point origin = {});

/// The radiograph within a print-out or a screenshot: the largest picture on a plain page. With no such page around
/// it, the whole image.
Box pictureArea(const cv::Mat& pixels);

} // namespace pantomo
