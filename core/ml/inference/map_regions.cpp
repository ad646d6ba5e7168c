#include "core/ml/inference/map_regions.h"

#include "core/imaging/mask_image.h"

#include <opencv2/imgproc.hpp>

namespace pantomo::ml {

std::vector<MapRegion> findMapRegions(const cv::Mat& map, double threshold, int minArea, const Box& view,
                                      const Box& picture) {
    const double scaleX = static_cast<double>(view.width) / map.cols;
    const double scaleY = static_cast<double>(view.height) / map.rows;
    cv::Mat labels;
    cv::Mat statistics;
    cv::Mat centroids;
    const int labelCount = cv::connectedComponentsWithStats(map > threshold, labels, statistics, centroids);
    std::vector<MapRegion> regions;
    for (int label = 1; label < labelCount; ++label) {
        const int* const box = statistics.ptr<int>(label);
        const cv::Rect bounds(box[cv::CC_STAT_LEFT], box[cv::CC_STAT_TOP], box[cv::CC_STAT_WIDTH],
                              box[cv::CC_STAT_HEIGHT]);
        const cv::Rect area(view.x + cvRound((bounds.x - 1) * scaleX), view.y + cvRound((bounds.y - 1) * scaleY),
                            cvCeil((bounds.width + 2) * scaleX), cvCeil((bounds.height + 2) * scaleY));
        const cv::Rect visible = area & toRect(picture);
        if (box[cv::CC_STAT_AREA] < minArea || visible.empty())
            continue;
        const cv::Mat isInside = labels(bounds) == label;
        MapRegion region;
        cv::minMaxLoc(map(bounds), nullptr, &region.peak, nullptr, nullptr, isInside);
        cv::Mat resampled;
        cv::copyMakeBorder(isInside, resampled, 1, 1, 1, 1, cv::BORDER_CONSTANT);
        cv::resize(resampled, resampled, area.size(), 0, 0, cv::INTER_LINEAR);
        region.mask = toMask(resampled(visible - area.tl()) > 127, visible.tl());
        if (!region.mask.empty())
            regions.push_back(std::move(region));
    }
    return regions;
}

} // namespace pantomo::ml
