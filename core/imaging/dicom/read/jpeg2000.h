#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

namespace pantomo {

/// A JPEG 2000 code stream or JP2 file as CV_16UC1; signed values are in two's complement, and colour becomes grey.
/// Throws Error with the cause, and before decoding if the size is not the expected one.
cv::Mat decodeJpeg2000(std::string_view bytes, cv::Size expected);

} // namespace pantomo
