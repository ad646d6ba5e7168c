#include "core/ml/inference/lesion_head.h"

#include "core/imaging/finding_owner.h"
#include "core/imaging/mask_image.h"
#include "core/ml/inference/map_regions.h"
#include "core/ml/nn/classifier_net.h"

#include <opencv2/imgproc.hpp>

namespace pantomo::ml {
namespace {

/// The highest of `logits` in each tooth's territory, limited to the range from -20 to 0.
std::vector<LesionHead::ToothResult> computeBackgroundLogits(const cv::Mat& logits, const cv::Mat& territories,
                                                             std::size_t toothCount) {
    constexpr double minLogit = -20;
    std::vector<LesionHead::ToothResult> results(toothCount, {minLogit, {}});
    for (int row = 0; row < territories.rows; ++row) {
        for (int column = 0; column < territories.cols; ++column) {
            if (const int code = std::abs(territories.at<std::int8_t>(row, column)); code > 0) {
                double& highest = results[code - 1].logit;
                highest = std::clamp<double>(logits.at<float>(2 * row, 2 * column), highest, 0);
            }
        }
    }
    return results;
}

} // namespace

LesionHead::LesionHead(const ModelFile& model, std::string condition, const std::string& prefix)
    : condition_(std::move(condition)) {
    copyState(model.weights, stateOf(*network_), model.path, prefix);
    freeze(*network_);
}

LesionHead::Result LesionHead::detectLesions(const std::vector<Tensor>& trunkMaps, const std::vector<Tooth*>& teeth,
                                             const OutlineHead::Context& context) {
    constexpr int minLesionArea = 6; // in pixels of the head's stride-2 map
    const Tensor map = network_(trunkMaps)[0].contiguous();
    const Tensor probabilities = map.sigmoid();
    const cv::Size size(static_cast<int>(map.size(1)), static_cast<int>(map.size(0)));
    const cv::Mat logits(size, CV_32F, map.data_ptr());
    Result result{computeBackgroundLogits(logits, context.territories, teeth.size()), {}};
    cv::resize(cv::Mat(size, CV_32F, probabilities.data_ptr()), result.evidence, size * 2 / ClassifierNetImpl::cellSize,
               0, 0, cv::INTER_AREA);

    Analysis dentition{context.picture.width, context.picture.height};
    for (const Tooth* tooth : teeth)
        dentition.teeth.push_back({tooth->number, tooth->mask});
    for (const auto& [mask, peak] : findMapRegions(logits, 0, minLesionArea, context.view, context.picture)) {
        if (const Tooth* owner = findingOwner(mask, condition_, dentition)) {
            ToothResult& tooth = result.teeth[owner - dentition.teeth.data()];
            tooth = {std::max(tooth.logit, peak), united(tooth.outline, mask)};
        }
    }
    return result;
}

} // namespace pantomo::ml
