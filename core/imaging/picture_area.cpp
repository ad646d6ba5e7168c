#include "core/imaging/picture_area.h"

#include "core/imaging/mask_image.h"
#include <algorithm>
#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>
#include <optional>

namespace pantomo {
namespace {

/// The grey of the page, if nearly all of the image's edge has one grey.
std::optional<int> pageGrey(const cv::Mat& small, int tolerance) {
    std::vector<std::uint8_t> edge;
    for (const cv::Mat& side : {small.row(0), small.row(small.rows - 1), small.col(0), small.col(small.cols - 1)})
        edge.insert(edge.end(), side.begin<std::uint8_t>(), side.end<std::uint8_t>());
    std::ranges::sort(edge);
    const int median = edge[edge.size() / 2];
    const auto plain = std::ranges::count_if(edge, [&](int grey) { return std::abs(grey - median) <= tolerance; });
    return static_cast<double>(plain) >= 0.75 * static_cast<double>(edge.size()) ? std::optional(median) : std::nullopt;
}

/// Moves each side of `area` to where the picture really ends, at most `reach` pixels away.
cv::Rect sharpened(const cv::Mat& content, const cv::Rect& area, int reach) {
    const cv::Rect around = cv::Rect(area.x - reach, area.y - reach, area.width + 2 * reach, area.height + 2 * reach) &
                            cv::Rect({}, content.size());
    std::array<cv::Range, 2> spans;
    for (const int axis : {0, 1}) {
        cv::Mat profile;
        cv::reduce(content(around), profile, axis, cv::REDUCE_AVG, CV_32F);
        const cv::Rect filled = cv::boundingRect(profile.reshape(1, 1) > 0.3 * 255);
        spans.at(axis) = {filled.x, filled.x + filled.width};
    }
    return {around.x + spans[0].start, around.y + spans[1].start, spans[0].size(), spans[1].size()};
}

} // namespace

Mask largestPart(const cv::Mat& image, cv::Point origin) {
    cv::Mat labels;
    cv::Mat statistics;
    cv::Mat centres;
    const int count = cv::connectedComponentsWithStats(image, labels, statistics, centres);
    if (count < 2)
        return {};
    cv::Point largest;
    cv::minMaxLoc(statistics.col(cv::CC_STAT_AREA).rowRange(1, count), nullptr, nullptr, nullptr, &largest);
    return toMask(labels == largest.y + 1, origin);
}

Box pictureArea(const cv::Mat& pixels) {
    constexpr int tolerance = 4;
    const Box whole{0, 0, pixels.cols, pixels.rows};
    const int step = std::max(1, std::max(pixels.cols, pixels.rows) / 256);
    if (std::min(pixels.cols, pixels.rows) < 16 * step)
        return whole;
    cv::Mat small;
    cv::resize(pixels, small, pixels.size() / step, 0, 0, cv::INTER_NEAREST);
    double darkest = 0;
    double brightest = 0;
    cv::minMaxLoc(small, &darkest, &brightest);
    const double unit = std::max(brightest - darkest, 1.0) / 255;
    small.convertTo(small, CV_8U, 1 / unit, -darkest / unit);
    const auto page = pageGrey(small, tolerance);
    if (!page)
        return whole;

    cv::Mat content = (small < *page - tolerance) | (small > *page + tolerance);
    cv::morphologyEx(content, content, cv::MORPH_OPEN, cv::Mat::ones(5, 5, CV_8U)); // drops text and rules
    const cv::Rect found = toRect(largestPart(content).box());
    if (found.area() < 0.08 * static_cast<double>(small.total()) ||
        found.area() > 0.8 * static_cast<double>(small.total()))
        return whole;
    const double scaleX = static_cast<double>(pixels.cols) / small.cols;
    const double scaleY = static_cast<double>(pixels.rows) / small.rows;
    const cv::Rect rough = cv::Rect2d(found.x * scaleX, found.y * scaleY, found.width * scaleX, found.height * scaleY);
    cv::inRange(pixels, darkest + (*page - tolerance) * unit, darkest + (*page + tolerance) * unit, content);
    const cv::Rect exact = sharpened(~content, rough, step + 1);
    return exact.empty() ? whole : toBox(exact);
}

} // namespace pantomo
