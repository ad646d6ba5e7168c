#include "core/formats/annotations/shape_rasterizer.h"

#include "core/base/message.h"
#include "core/imaging/mask_image.h"

#include <numbers>
#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>
#include <ranges>

namespace pantomo {

Mask ShapeRasterizer::admit(Mask mask) {
    static constexpr int maxShapeCount = 10'000;
    static constexpr std::uintmax_t maxPixelCount = 250'000'000;
    pixelCount_ += mask.pixels().size();
    if (++shapeCount_ > maxShapeCount || pixelCount_ > maxPixelCount)
        throw Error("the limit for one image is %1 shapes, whose boxes cover %2 million pixels together", maxShapeCount,
                    maxPixelCount / 1'000'000);
    return mask;
}

void ShapeRasterizer::addOutlineLength(const Polygon& points) {
    constexpr double maxLength = 100e6;
    outlineLength_ += image_.height; // filling allocates one list of crossings for each row
    for (std::size_t index = 1; index < points.size(); ++index)
        outlineLength_ += std::min<double>(cv::norm(points[index] - points[index - 1]), image_.width + image_.height);
    if (outlineLength_ > maxLength)
        throw Error("the outlines of one image exceed the maximum total length of %1 million pixels", maxLength / 1e6);
}

bool ShapeRasterizer::rejectNormalized(LabelledShape& shape, const std::vector<Polygon>& polygons) const {
    auto points = polygons | std::views::join;
    const auto isFraction = [](const cv::Point2d& point) { return point.x <= 1 && point.y <= 1; };
    const auto hasDecimals = [](const cv::Point2d& point) { return point.x > 0 && point.x < 1; };
    if (std::min(image_.width, image_.height) <= 2 || !std::ranges::all_of(points, isFraction) ||
        std::ranges::none_of(points, hasDecimals))
        return false;
    shape.emptyReason = message("the coordinates are fractions of the image size, and this format needs pixels");
    return true;
}

void ShapeRasterizer::fill(LabelledShape& shape, const std::vector<Polygon>& polygons) {
    for (const Polygon& polygon : polygons)
        addOutlineLength(polygon);
    const bool isNormalized = rejectNormalized(shape, polygons);
    shape.mask = admit(isNormalized ? Mask() : fillPolygons(polygons, image_));
    if (shape.mask.empty() && !isNormalized && polygons.size() == 1)
        mark(shape, polygons.front(), true);
}

void ShapeRasterizer::mark(LabelledShape& shape, const Polygon& points, bool isConnected) {
    addOutlineLength(points);
    shape.isMarker = true;
    if (points.empty()) {
        shape.emptyReason = message("the shape has no coordinates");
    } else if (!rejectNormalized(shape, {points})) {
        std::vector<cv::Point> pixels;
        pixels.reserve(points.size());
        constexpr double maxCoordinate = 1e6;
        for (const cv::Point2d& point : points)
            pixels.emplace_back(cvFloor(std::clamp(point.x, -maxCoordinate, maxCoordinate)),
                                cvFloor(std::clamp(point.y, -maxCoordinate, maxCoordinate)));
        if (const cv::Rect area = cv::boundingRect(pixels) & cv::Rect({}, image_); !area.empty()) {
            cv::Mat canvas = cv::Mat::zeros(area.size(), CV_8U);
            for (std::size_t index = 0; index < pixels.size(); ++index)
                cv::line(canvas, pixels[isConnected && index > 0 ? index - 1 : index] - area.tl(),
                         pixels[index] - area.tl(), 1);
            shape.mask = toMask(canvas, area.tl());
            pixelCount_ += canvas.total() - shape.mask.pixels().size();
        }
        if (shape.mask.empty())
            shape.emptyReason = message("the shape lies outside the image");
    }
    shape.mask = admit(std::move(shape.mask));
}

Polygon rotateBox(const cv::Rect2d& box, double degrees) {
    Polygon corners = boxPolygon(box);
    if (degrees == 0)
        return corners;
    const cv::Point2d centre = (box.tl() + box.br()) / 2;
    const double cosine = std::cos(degrees * std::numbers::pi / 180);
    const double sine = std::sin(degrees * std::numbers::pi / 180);
    for (cv::Point2d& corner : corners) {
        const cv::Point2d offset = corner - centre;
        corner = centre + cv::Point2d(offset.x * cosine - offset.y * sine, offset.x * sine + offset.y * cosine);
    }
    return corners;
}

} // namespace pantomo
