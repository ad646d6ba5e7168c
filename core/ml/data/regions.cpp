#include "core/ml/data/regions.h"

#include "core/domain/fdi.h"
#include "core/imaging/mask_image.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo::ml {

std::optional<int> slotOf(int number) {
    return fdi::isPermanent(number) ? std::optional((fdi::quadrant(number) - 1) * 8 + fdi::position(number) - 1)
                                    : std::nullopt;
}

std::pair<cv::Rect, cv::Mat> Viewport::project(const Mask& mask) const {
    const double stepX = static_cast<double>(view.width) / size.width;
    const double stepY = static_cast<double>(view.height) / size.height;
    const Box& box = mask.box();
    const cv::Rect area =
        cv::Rect(cv::Point(cvFloor((box.x - view.x) / stepX), cvFloor((box.y - view.y) / stepY)),
                 cv::Point(cvCeil((box.right() - view.x) / stepX), cvCeil((box.bottom() - view.y) / stepY))) &
        cv::Rect({}, size);
    cv::Mat inside(area.size(), CV_8U);
    for (int y = 0; y < area.height; ++y)
        for (int x = 0; x < area.width; ++x)
            inside.at<std::uint8_t>(y, x) = static_cast<std::uint8_t>(mask.contains(
                view.x + cvFloor((area.x + x + 0.5) * stepX), view.y + cvFloor((area.y + y + 0.5) * stepY)));
    return {area, inside};
}

void Viewport::setBit(cv::Mat& bits, const Mask& mask, int bit) const {
    if (const auto [area, inside] = project(mask); !area.empty())
        cv::bitwise_or(bits(area), cv::Scalar(static_cast<int>(1U << bit)), bits(area), inside);
}

Box dentitionArea(const std::vector<Tooth>& teeth, const Box& picture) {
    Box all;
    for (const Tooth& tooth : teeth)
        all = enclosure(all, tooth.mask.box());
    if (all.empty())
        return picture;
    const int width = std::max({all.width + picture.width * 5 / 100, picture.width * 58 / 100, 1});
    const int height = std::max({all.height + picture.height * 11 / 100, picture.height * 60 / 100, 1});
    return {all.x + (all.width - width) / 2, all.y + (all.height - height) / 2, width, height};
}

cv::Mat territoryMap(const std::vector<Tooth>& teeth, const Viewport& viewport, const Box& picture) {
    std::vector<const Mask*> masks(fdi::permanent().size());
    for (const Tooth& tooth : teeth)
        if (const auto slot = slotOf(tooth.number))
            masks[*slot] = &tooth.mask;
    return drawTerritories(masks, viewport, picture);
}

cv::Mat drawTerritories(const std::vector<const Mask*>& masks, const Viewport& viewport, const Box& picture) {
    cv::Mat map(viewport.size, CV_8S, cv::Scalar(0));
    for (int index = 0; index < std::ssize(masks); ++index)
        if (masks[index] != nullptr)
            if (const auto [area, inside] = viewport.project(*masks[index]); !area.empty())
                map(area).setTo(index + 1, inside);
    cv::Mat distances;
    cv::Mat nearest;
    cv::distanceTransform(map == 0, distances, nearest, cv::DIST_L2, cv::DIST_MASK_5, cv::DIST_LABEL_PIXEL);
    std::vector<std::int8_t> owners(map.total() + 1);
    const auto* label = nearest.ptr<int>();
    auto* code = map.ptr<std::int8_t>();
    for (std::size_t at = 0; at < map.total(); ++at)
        if (code[at] > 0)
            owners[label[at]] = code[at];
    const double reach = 0.022 * picture.width * viewport.size.width / viewport.view.width;
    for (std::size_t at = 0; at < map.total(); ++at)
        if (code[at] == 0 && distances.ptr<float>()[at] <= reach)
            code[at] = static_cast<std::int8_t>(-owners[label[at]]);
    return map;
}

} // namespace pantomo::ml
