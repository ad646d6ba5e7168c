#include "core/imaging/finding_owner.h"

#include "core/imaging/crop.h"
#include "core/imaging/mask_image.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo {
namespace {

const Tooth* nearestTooth(const Mask& outline, const Analysis& analysis) {
    double shortest = 0.015 * analysis.width;
    const int reach = static_cast<int>(shortest) + 1;
    const Box around{outline.box().x - reach, outline.box().y - reach, outline.box().width + 2 * reach,
                     outline.box().height + 2 * reach};
    const auto within = [&](const Mask& mask) {
        return cutOut(viewOf(mask), {around.x - mask.box().x, around.y - mask.box().y, around.width, around.height});
    };
    cv::Mat distances;
    cv::distanceTransform(within(outline) == 0, distances, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    const Tooth* nearest = nullptr;
    for (const Tooth& tooth : analysis.teeth) {
        const cv::Mat pixels = within(tooth.mask);
        double gap = 0;
        cv::minMaxLoc(distances, &gap, nullptr, nullptr, nullptr, pixels);
        if (cv::hasNonZero(pixels) && gap <= shortest) {
            shortest = gap;
            nearest = &tooth;
        }
    }
    return nearest;
}

/// Whether a condition is outlined as the whole tooth, as impaction is, rather than as a lesion.
bool outlinesWholeTooth(std::string_view condition) {
    return condition == "included_impacted" || condition == "root_fragment" || condition == "unfavorable_eruption" ||
           condition == "prolonged_retention";
}

} // namespace

const Tooth* findingOwner(const Mask& outline, std::string_view condition, const Analysis& analysis) {
    const Tooth* best = nullptr;
    std::int64_t most = 0;
    for (const Tooth& tooth : analysis.teeth) {
        if (const std::int64_t shared = overlap(outline, tooth.mask); shared > most) {
            most = shared;
            best = &tooth;
        }
    }
    if (outlinesWholeTooth(condition))
        return best != nullptr && 10 * most >= 4 * std::min(outline.area(), best->mask.area()) ? best : nullptr;
    return best != nullptr || outline.empty() ? best : nearestTooth(outline, analysis);
}

} // namespace pantomo
