#include "core/imaging/reorient.h"

#include "core/imaging/mask_image.h"

#include <opencv2/core.hpp>

namespace pantomo {
namespace {

constexpr std::string_view orientationExtension = ".orientation-";

} // namespace

cv::Mat reorientPixels(const cv::Mat& pixels, const Orientation& orientation) {
    cv::Mat transposed;
    if (orientation.isTransposed)
        cv::transpose(pixels, transposed);
    const cv::Mat& source = orientation.isTransposed ? transposed : pixels;
    if (!orientation.flipsHorizontally && !orientation.flipsVertically)
        return source;
    cv::Mat flipped;
    cv::flip(source, flipped, orientation.flipsHorizontally ? (orientation.flipsVertically ? -1 : 1) : 0);
    return flipped;
}

Box reorientBox(const Box& box, const Orientation& orientation, cv::Size imageSize) {
    const auto transformCorner = [&](int column, int row) {
        const auto [x, y] = orientation.transformPoint(column, row, imageSize.width, imageSize.height);
        return cv::Point(cvRound(x), cvRound(y));
    };
    return toBox({transformCorner(box.x, box.y), transformCorner(box.right(), box.bottom())});
}

Mask reorientMask(const Mask& mask, const Orientation& orientation, cv::Size imageSize) {
    if (mask.empty())
        return mask;
    const Box box = reorientBox(mask.box(), orientation, imageSize);
    return toMask(reorientPixels(viewOf(mask), orientation), {box.x, box.y});
}

Path getPathWithOrientation(const Path& file, const Orientation& orientation) {
    Path path = getPathOrientation(file).isIdentity() ? file : Path(file).replace_extension();
    if (!orientation.isIdentity())
        path += std::string(orientationExtension) + std::to_string(orientation.getCode());
    return path;
}

Orientation getPathOrientation(const Path& file) {
    const std::string extension = toUtf8(file.extension());
    const bool isEncoded = extension.size() == orientationExtension.size() + 1 &&
                           extension.starts_with(orientationExtension) && extension.back() >= '1' &&
                           extension.back() <= '7';
    return isEncoded ? Orientation::fromCode(extension.back() - '0') : Orientation();
}

} // namespace pantomo
