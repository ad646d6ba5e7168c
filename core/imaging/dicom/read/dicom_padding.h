#pragma once

#include <opencv2/core/mat.hpp>

class DcmItem;

namespace pantomo::dicom {

/// A CV_8U mask of the pixels within Pixel Padding Value and Pixel Padding Range Limit (PS3.3, C.7.5.1.1.2), or an
/// empty image if there are none. `words` are the allocated words as stored, `values` their stored bits plus `offset`.
cv::Mat findPadding(DcmItem& data, const cv::Mat& words, const cv::Mat& values, int offset);

/// Removes padding from the range of `pixels`, in which dense tissue is bright. Padding that touches the border takes
/// the darkest image value. Enclosed padding is clamped to the image's range instead, since it may be saturated metal.
void fillPadding(cv::Mat& pixels, const cv::Mat& padding);

} // namespace pantomo::dicom
