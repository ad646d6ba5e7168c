#pragma once

#include <opencv2/core/mat.hpp>

namespace pantomo {

/// The stored values that are shown as black and as white.
struct Window {
    double low = 0;
    double high = 255;

    double centre() const { return (low + high) / 2; }
    double width() const { return high - low; }
    bool operator==(const Window&) const = default;
};

/// The window between two quantiles (0 to 1) of an 8- or 16-bit image's values, estimated from a regular sample.
/// If `mask` is given, only the pixels at which it is not zero count.
Window quantileWindow(const cv::Mat& pixels, double low, double high, const cv::Mat& mask = {});

/// The window to start with: the values that the image really uses, whatever its depth, without stray pixels.
Window automaticWindow(const cv::Mat& pixels, const cv::Mat& mask = {});

/// 8-bit grey, as it goes to a screen or a page.
cv::Mat applyWindow(const cv::Mat& pixels, const Window& window, bool inverted = false);

/// The image with its local contrast evened out (CLAHE), in the same depth and range.
cv::Mat withLocalContrast(const cv::Mat& pixels);

} // namespace pantomo
