#include "core/imaging/display.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo {
namespace {

std::vector<std::uint16_t> sampleOf(const cv::Mat& pixels, const cv::Mat& mask) {
    constexpr double samples = 40000;
    const int step = std::max(1, static_cast<int>(std::sqrt(static_cast<double>(pixels.total()) / samples)));
    const bool deep = pixels.depth() == CV_16U;
    std::vector<std::uint16_t> values;
    for (int y = 0; y < pixels.rows; y += step)
        for (int x = 0; x < pixels.cols; x += step)
            if (mask.empty() || mask.at<std::uint8_t>(y, x) != 0)
                values.push_back(deep ? pixels.at<std::uint16_t>(y, x) : pixels.at<std::uint8_t>(y, x));
    return values;
}

} // namespace

Window quantileWindow(const cv::Mat& pixels, double low, double high, const cv::Mat& mask) {
    std::vector<std::uint16_t> values = sampleOf(pixels, mask);
    if (values.empty())
        return {};
    const auto valueAt = [&values](double quantile) -> double {
        const auto place = values.begin() + std::lround(quantile * static_cast<double>(values.size() - 1));
        std::ranges::nth_element(values, place);
        return *place;
    };
    const double black = valueAt(low);
    return {black, std::max(black + 1, valueAt(high))};
}

Window automaticWindow(const cv::Mat& pixels, const cv::Mat& mask) {
    constexpr double stray = 0.0005;
    return quantileWindow(pixels, stray, 1 - stray, mask);
}

cv::Mat applyWindow(const cv::Mat& pixels, const Window& window, bool inverted) {
    const double gain = (inverted ? -255 : 255) / window.width();
    cv::Mat grey;
    pixels.convertTo(grey, CV_8U, gain, -gain * (inverted ? window.high : window.low));
    return grey;
}

cv::Mat withLocalContrast(const cv::Mat& pixels) {
    // CLAHE's limit counts pixels for each grey level, so it works on 256 levels whatever the depth. What it changes is
    // then added to the original, which keeps the finer steps.
    constexpr double clipLimit = 2.5;
    const Window range = automaticWindow(pixels);
    const cv::Mat grey = applyWindow(pixels, range);
    cv::Mat evened;
    cv::createCLAHE(clipLimit, {12, 6})->apply(grey, evened);
    cv::Mat change;
    cv::subtract(evened, grey, change, cv::noArray(), CV_16S);
    cv::Mat result;
    cv::addWeighted(pixels, 1, change, range.width() / 255, 0, result, pixels.depth());
    return result;
}

} // namespace pantomo
