#include "core/ml/inference/root_fragments.h"

#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/imaging/mask_image.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

namespace pantomo::ml {
namespace {

constexpr int jawSiteCount = 16;

cv::Point2d getCentre(const Mask& mask) {
    return {mask.box().x + mask.box().width / 2.0, mask.box().y + mask.box().height / 2.0};
}

/// The index of a tooth's site along its jaw, from 0 at the viewer's left.
int getSiteIndex(const Tooth& tooth) {
    const int position = fdi::archPlace(siteOf(tooth.number));
    return jawSiteCount / 2 + (position < 0 ? position : position - 1);
}

int getNumberAtSite(bool isUpper, int siteIndex) {
    if (siteIndex < jawSiteCount / 2)
        return (isUpper ? 18 : 48) - siteIndex;
    return (isUpper ? 21 : 31) + siteIndex - jawSiteCount / 2;
}

/// The median width of the teeth, which approximates the distance between two sites.
double estimateSiteWidth(const std::vector<Tooth>& teeth) {
    auto widths = teeth | std::views::transform([](const Tooth& tooth) { return tooth.mask.box().width; }) |
                  std::ranges::to<std::vector>();
    std::ranges::sort(widths);
    return widths[widths.size() / 2];
}

std::optional<int> findFreeSite(cv::Point2d centre, const std::vector<Tooth>& teeth) {
    // Vertical distance counts more, so that a tooth beside a gap is nearer than the one across the occlusal plane.
    const Tooth& nearest = *std::ranges::min_element(teeth, {}, [&](const Tooth& tooth) {
        const cv::Point2d offset = getCentre(tooth.mask) - centre;
        return std::hypot(offset.x, 2 * offset.y);
    });
    const bool isUpper = fdi::isUpper(siteOf(nearest.number));
    const double siteWidth = estimateSiteWidth(teeth);
    int leftIndex = -1;
    int rightIndex = jawSiteCount;
    double leftX = 0;
    double rightX = 0;
    for (const Tooth& tooth : teeth) {
        if (fdi::isUpper(siteOf(tooth.number)) != isUpper)
            continue;
        const double x = getCentre(tooth.mask).x;
        if (const int index = getSiteIndex(tooth); x <= centre.x && index > leftIndex)
            std::tie(leftIndex, leftX) = std::pair(index, x);
        else if (x > centre.x && index < rightIndex)
            std::tie(rightIndex, rightX) = std::pair(index, x);
    }
    if (rightIndex - leftIndex < 2)
        return std::nullopt;
    double estimate = 0;
    if (leftIndex < 0)
        estimate = rightIndex - (rightX - centre.x) / siteWidth;
    else if (rightIndex == jawSiteCount)
        estimate = leftIndex + (centre.x - leftX) / siteWidth;
    else
        estimate = std::lerp(leftIndex, rightIndex, (centre.x - leftX) / (rightX - leftX));
    const int number = getNumberAtSite(isUpper, std::clamp(cvRound(estimate), leftIndex + 1, rightIndex - 1));
    const bool isTaken =
        std::ranges::contains(teeth, number, [](const Tooth& tooth) { return successorOf(siteOf(tooth.number)); });
    return isTaken ? std::nullopt : std::optional(number);
}

} // namespace

std::vector<int> addRootFragments(std::vector<MapRegion> roots, Analysis& analysis) {
    constexpr double maxCoveredFraction = 0.3;
    std::vector<Tooth>& teeth = analysis.teeth;
    std::vector<int> addedNumbers;
    if (teeth.empty())
        return addedNumbers;
    std::ranges::sort(roots, std::greater(), &MapRegion::peak);
    for (MapRegion& root : roots) {
        std::int64_t coveredArea = 0;
        for (const Tooth& tooth : teeth)
            coveredArea += overlap(tooth.mask, root.mask);
        if (static_cast<double>(coveredArea) > maxCoveredFraction * static_cast<double>(root.mask.area()))
            continue;
        const cv::Point2d centre = getCentre(root.mask);
        const auto sibling = std::ranges::find_if(teeth, [&](const Tooth& tooth) {
            return std::ranges::contains(addedNumbers, tooth.number) &&
                   cv::norm(getCentre(tooth.mask) - centre) < estimateSiteWidth(teeth);
        });
        if (sibling != teeth.end()) {
            sibling->mask = united(sibling->mask, root.mask);
        } else if (const auto number = findFreeSite(centre, teeth)) {
            // Only its neighbours determine the number, so the score ranks it among the teeth to be checked.
            teeth.push_back({*number, std::move(root.mask), root.peak / 2});
            addedNumbers.push_back(*number);
        }
    }
    std::ranges::sort(teeth, {}, &Tooth::number);
    return addedNumbers;
}

void removeUnconfirmedRoots(const std::vector<int>& addedNumbers, Analysis& analysis) {
    std::erase_if(analysis.teeth, [&](const Tooth& tooth) {
        const Prediction* root = tooth.prediction(rootFragmentId);
        return std::ranges::contains(addedNumbers, tooth.number) && (root == nullptr || !root->positive());
    });
}

} // namespace pantomo::ml
