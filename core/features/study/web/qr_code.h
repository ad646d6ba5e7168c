#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace pantomo {

/// One CV_8U pixel per module, 0 for dark and 255 for light, including the quiet zone.
cv::Mat encodeQrCode(const std::string& text);

/// An inline SVG element that scales to its container.
std::string encodeQrCodeSvg(const std::string& text);

} // namespace pantomo
