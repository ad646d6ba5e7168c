#include "core/ml/inference/outline_head.h"

#include "core/base/message.h"
#include "core/imaging/mask_image.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo::ml {
namespace {

constexpr int samplesPerSide = 4;
constexpr int samplesPerCell = samplesPerSide * samplesPerSide;

/// Resamples `probabilities`, which cover `cells` of a grid of `gridSize` over `view`, to image pixels.
Mask thresholdAtFullSize(const cv::Mat& probabilities, double threshold, const cv::Rect& cells, cv::Size gridSize,
                         const Box& view, const Box& picture) {
    const double scaleX = static_cast<double>(view.width) / (gridSize.width * samplesPerSide);
    const double scaleY = static_cast<double>(view.height) / (gridSize.height * samplesPerSide);
    const double left = view.x + cells.x * samplesPerSide * scaleX;
    const double top = view.y + cells.y * samplesPerSide * scaleY;
    const cv::Rect samples = cv::boundingRect(probabilities > threshold);
    const cv::Rect area =
        cv::Rect(cv::Point(cvFloor(left + (samples.x - 1) * scaleX), cvFloor(top + (samples.y - 1) * scaleY)),
                 cv::Point(cvCeil(left + (samples.br().x + 1) * scaleX), cvCeil(top + (samples.br().y + 1) * scaleY))) &
        toRect(picture);
    if (area.empty())
        return {};
    const cv::Matx23d toSamples(1 / scaleX, 0, (area.x + 0.5 - left) / scaleX - 0.5, 0, 1 / scaleY,
                                (area.y + 0.5 - top) / scaleY - 0.5);
    cv::Mat resampled;
    cv::warpAffine(probabilities, resampled, toSamples, area.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
    return toMask(resampled > threshold, area.tl());
}

} // namespace

OutlineHead::OutlineHead(const ModelFile& model, int featureCount) {
    static const std::map<std::string, Extent> extents = {{"tooth", Extent::Tooth},
                                                          {"inside", Extent::Inside},
                                                          {"territory", Extent::Territory},
                                                          {"component", Extent::Component}};
    // A model that was fine-tuned from one with outlines may keep the entries without the tensors.
    const auto stored = model.weights.find("outline.bias");
    const std::int64_t channelCount = stored == model.weights.end() ? 0 : stored->second.numel() / samplesPerCell;
    const torch::Tensor weight = torch::empty({channelCount * samplesPerCell, featureCount, 1, 1});
    const torch::Tensor bias = torch::empty({channelCount * samplesPerCell});
    if (channelCount > 0)
        copyState(model.weights, {{"outline.weight", weight}, {"outline.bias", bias}}, model.path);

    for (const nlohmann::json& condition : model.manifest.at("conditions")) {
        Source& source = sources_.emplace_back();
        if (!condition.contains("outline"))
            continue;
        const auto extent = extents.find(condition["outline"].at("extent").get<std::string>());
        const auto channels = condition["outline"].value("channels", std::vector<std::int64_t>());
        const auto isStored = [&](std::int64_t channel) { return channel >= 0 && channel < channelCount; };
        if (extent != extents.end() && extent->second == Extent::Tooth) {
            source.extent = Extent::Tooth;
        } else if (channelCount > 0) {
            if (extent == extents.end() || channels.empty() || !std::ranges::all_of(channels, isStored))
                throw Error("%1: the model's manifest is damaged: %2", model.path, condition["outline"].dump());
            const torch::Tensor indices = torch::tensor(channels);
            source = {extent->second, weight.view({channelCount, -1}).index_select(0, indices).view({-1, featureCount}),
                      bias.view({channelCount, -1}).index_select(0, indices).flatten()};
        }
    }
}

Mask OutlineHead::computeOutline(int conditionIndex, const Tooth& tooth, int slot, const Context& context) const {
    constexpr double minPeakProbability = 0.02;
    constexpr int marginInCells = 4;
    const Source& source = sources_.at(conditionIndex);
    if (source.extent == Extent::None || source.extent == Extent::Tooth)
        return source.extent == Extent::Tooth ? tooth.mask : Mask();

    cv::Mat territory = context.territories == slot + 1;
    if (source.extent == Extent::Inside)
        cv::dilate(territory, territory, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
    else
        territory |= context.territories == -(slot + 1);
    const cv::Rect bounds = cv::boundingRect(territory);
    if (bounds.empty())
        return {};
    const cv::Size gridSize = context.territories.size() / 2;
    const cv::Point margin(marginInCells, marginInCells);
    const cv::Rect cells = cv::Rect(bounds.tl() / 2 - margin, bounds.br() / 2 + margin) & cv::Rect({}, gridSize);
    const torch::Tensor features =
        context.features.narrow(1, cells.y, cells.height).narrow(2, cells.x, cells.width).permute({1, 2, 0});
    const torch::Tensor samples = torch::linear(features, source.weight, source.bias)
                                      .unflatten(2, {-1, samplesPerSide, samplesPerSide})
                                      .amax(2)
                                      .transpose(1, 2)
                                      .contiguous()
                                      .sigmoid_();
    cv::Mat probabilities(cells.size() * samplesPerSide, CV_32F, samples.data_ptr());

    cv::Mat isOwn;
    cv::resize(territory(cv::Rect(cells.tl() * 2, cells.size() * 2)), isOwn, probabilities.size(), 0, 0,
               cv::INTER_NEAREST);
    double peak = 0;
    cv::Point peakPosition;
    cv::minMaxLoc(probabilities, nullptr, &peak, nullptr, &peakPosition, isOwn);
    if (peak < minPeakProbability)
        return {};
    const double threshold = peak / 2;
    if (source.extent != Extent::Component) {
        probabilities.setTo(0, ~isOwn);
    } else {
        cv::Mat labels;
        cv::connectedComponents(probabilities > threshold, labels);
        probabilities.setTo(0, (labels != 0) & (labels != labels.at<int>(peakPosition)));
    }
    Mask outline = thresholdAtFullSize(probabilities, threshold, cells, gridSize, context.view, context.picture);
    if (source.extent != Extent::Inside)
        return outline;
    return maskWhere(outline.box(), [&](int x, int y) { return outline.contains(x, y) && tooth.mask.contains(x, y); });
}

} // namespace pantomo::ml
