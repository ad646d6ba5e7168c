#pragma once

#include "core/base/files.h"
#include <opencv2/core/mat.hpp>

namespace pantomo {

/// Encodes 8-bit or 16-bit grey pixels, or 8-bit BGR or BGRX pixels, whose fourth channel is ignored. The resolution is
/// recorded if `dotsPerInch` is positive.
std::string encodePng(const cv::Mat& pixels, double dotsPerInch = 0);

/// As writeFile().
void writePng(const Path& file, const cv::Mat& pixels);

} // namespace pantomo
