#include "core/ml/inference/classifier.h"

#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/imaging/crop.h"
#include "core/ml/data/pictures.h"
#include "core/ml/data/regions.h"
#include "core/ml/inference/root_fragments.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo::ml {
namespace {

cv::Mat planeOf(const Tensor& contiguous) {
    return {static_cast<int>(contiguous.size(0)), static_cast<int>(contiguous.size(1)), CV_32F, contiguous.data_ptr()};
}

/// The evidence in the cells that belong to one tooth.
HeatMap heatMap(const cv::Mat& evidence, const cv::Mat& share, const cv::Rect& cells, const Box& view) {
    if (cells.empty())
        return {};
    cv::Mat strengths;
    cv::multiply(evidence(cells), share(cells), strengths, 255, CV_8U);
    const auto column = [&](int cell) { return view.x + cell * view.width / share.cols; };
    const auto row = [&](int cell) { return view.y + cell * view.height / share.rows; };
    return {{column(cells.x), row(cells.y), column(cells.br().x) - column(cells.x), row(cells.br().y) - row(cells.y)},
            cells.width,
            cells.height,
            {strengths.begin<std::uint8_t>(), strengths.end<std::uint8_t>()}};
}

/// The regions of `evidence` whose peak reaches `threshold`.
std::vector<MapRegion> findRoots(const cv::Mat& evidence, double threshold, const Box& view, const Box& picture) {
    constexpr int samplesPerSide = 4;
    constexpr int minCellCount = 3;
    constexpr double outlineProbability = 0.3;
    if (!cv::hasNonZero(evidence >= threshold))
        return {};
    cv::Mat samples;
    cv::resize(evidence, samples, evidence.size() * samplesPerSide, 0, 0, cv::INTER_LINEAR);
    std::vector<MapRegion> roots =
        findMapRegions(samples, outlineProbability, minCellCount * samplesPerSide * samplesPerSide, view, picture);
    std::erase_if(roots, [threshold](const MapRegion& root) { return root.peak < threshold; });
    return roots;
}

} // namespace

Classifier::Classifier(const ModelFile& model)
    : ConditionModel(model), input_(model.manifest.at("width"), model.manifest.at("height")),
      outlineHead_(model, ClassifierNetImpl::featureChannels) {
    addMember(model, model.manifest, {});
    if (model.manifest.contains("partner"))
        addMember(model, model.manifest["partner"], partnerPrefix);
    for (const Output& output : outputs()) {
        const nlohmann::json& entry = model.manifest.at("conditions").at(output.channel);
        if (entry.contains("lesion_head"))
            lesionHeads_.try_emplace(output.channel, model, output.reliability.condition,
                                     entry["lesion_head"].get<std::string>());
        if (output.reliability.condition == rootFragmentId && entry.contains("detection_threshold")) {
            rootChannel_ = output.channel;
            rootThreshold_ = entry["detection_threshold"];
        }
    }
}

void Classifier::addMember(const ModelFile& model, const nlohmann::json& manifest, const std::string& prefix) {
    // A partner counts as far as its own calibration trusts it.
    std::vector<float> weights(model.manifest.at("conditions").size(), 1);
    for (std::size_t index = 0; !prefix.empty() && index < weights.size(); ++index)
        weights[index] = manifest.at("conditions").at(index).value("slope", 1.F);
    ClassifierNet network(manifest.at("trunk").get<std::vector<int>>(), static_cast<int>(weights.size()));
    copyState(model.weights, stateOf(*network), model.path, prefix);
    if (model.weights.contains(prefix + "trunk_evidence")) {
        const Tensor weight = torch::empty({std::ssize(weights), ClassifierNetImpl::trunkChannels, 1, 1});
        copyState(model.weights, {{"trunk_evidence", weight}}, model.path, prefix);
        network->setTrunkEvidence(weight);
    }
    freeze(*network);
    members_.push_back({network, manifest.value("local_contrast", false), torch::tensor(weights)});
}

void Classifier::predict(const cv::Mat& pixels, const Box& picture, std::vector<Tooth>& teeth) {
    predictAndFindRoots(pixels, picture, teeth);
}

std::vector<MapRegion> Classifier::predictAndFindRoots(const cv::Mat& pixels, const Box& picture,
                                                       std::vector<Tooth>& teeth) {
    std::vector<Tooth*> assessed;
    std::vector<const Mask*> masks;
    std::vector<std::int64_t> sites;
    for (Tooth& tooth : teeth) {
        tooth.predictions.clear();
        if (const auto slot = slotOf(fdi::isDeciduous(tooth.number) ? successorOf(tooth.number) : tooth.number)) {
            assessed.push_back(&tooth);
            masks.push_back(&tooth.mask);
            sites.push_back(*slot);
        }
    }
    if (assessed.empty())
        return {};
    const torch::InferenceMode inference;
    const Box view = dentitionArea(teeth, picture);
    const Tensor image = networkInput(cutOut(pixels, view), input_);
    OutlineHead::Context context{{}, drawTerritories(masks, {view, input_ / 4}, picture), view, picture};
    const Tensor territories = toTensor(context.territories).unsqueeze(0);
    Tensor sum = torch::zeros({});
    Tensor evidence = torch::zeros({});
    Tensor share;
    std::map<int, LesionHead::Result> lesions;
    for (Member& member : members_) {
        const ClassifierMaps maps =
            member.network(member.localContrast ? evenlyContrasted(image) : image, territories, torch::tensor(sites));
        sum = sum + maps.teeth * member.weights;
        evidence = (evidence + maps.evidence[0].sigmoid() / std::ssize(members_)).contiguous();
        share = maps.share[0].contiguous();
        if (&member != &members_.front())
            continue;
        context.features = maps.features[0];
        for (auto& [channel, head] : lesionHeads_)
            lesions[channel] = head.detectLesions(maps.trunk, assessed, context);
    }
    const auto logits = sum.accessor<float, 3>();
    for (int index = 0; index < std::ssize(assessed); ++index) {
        Tooth& tooth = *assessed[index];
        const cv::Mat toothShare = planeOf(share[index]);
        const cv::Rect cells = cv::boundingRect(toothShare > 0);
        for (const Output& output : outputs()) {
            if (output.isLowerJawOnly && fdi::isUpper(tooth.number))
                continue;
            const LesionHead::Result* found = lesions.contains(output.channel) ? &lesions[output.channel] : nullptr;
            const double logit = found != nullptr ? found->teeth[index].logit : logits[0][index][output.channel];
            const cv::Mat strengths = found != nullptr ? found->evidence : planeOf(evidence[output.channel]);
            Prediction& prediction =
                tooth.predictions.emplace_back(output.prediction(logit, heatMap(strengths, toothShare, cells, view)));
            if (prediction.positive())
                prediction.outline = found != nullptr
                                         ? found->teeth[index].outline
                                         : outlineHead_.computeOutline(output.channel, tooth, index, context);
        }
    }
    if (rootChannel_ < 0)
        return {};
    return findRoots(planeOf(evidence[rootChannel_]), rootThreshold_, view, picture);
}

} // namespace pantomo::ml
