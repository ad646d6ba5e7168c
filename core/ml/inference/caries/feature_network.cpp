#include "core/ml/inference/caries/feature_network.h"

#include "core/imaging/network_crop.h"
#include "core/ml/data/pictures.h"
#include "core/ml/inference/caries/in_parallel.h"
#include "core/ml/io/model_file.h"
#include "core/ml/nn/encoder_file.h"
#include "core/ml/nn/resnet.h"

#include <opencv2/core.hpp>

namespace pantomo::caries {
namespace {

using torch::Tensor;

std::vector<int> trunkBlocks(const ml::TensorMap& tensors) {
    const auto has = [&](std::size_t stage, int block) {
        return tensors.contains("trunk.layer" + std::to_string(stage + 1) + '.' + std::to_string(block) +
                                ".conv1.conv.weight");
    };
    std::vector<int> blocks;
    for (std::size_t stage = 0; stage < 4 && has(stage, 0); ++stage)
        for (blocks.push_back(1); has(stage, blocks.back());)
            ++blocks.back();
    return blocks;
}

} // namespace

FeatureNetwork::FeatureNetwork(const NetworkChoice& choice, const Path& file, const ml::TensorMap& tensors)
    : side_(network(choice.id).side) {
    if (choice.id == ownEncoder)
        useEncoder(choice, file, tensors);
    else
        useImageNet(choice, ml::weightsIn(tensors, file));
    warmUp();
}

FeatureNetwork::FeatureNetwork(const NetworkChoice& choice, const ml::WeightSource& weights)
    : side_(network(choice.id).side) {
    useImageNet(choice, weights);
    warmUp();
}

void FeatureNetwork::useImageNet(const NetworkChoice& choice, const ml::WeightSource& weights) {
    steps_ = ml::imageNetSteps(choice.id, weights);
    steps_.resize(layerIndex(choice) + 1);
}

void FeatureNetwork::useEncoder(const NetworkChoice& choice, const Path& file, const ml::TensorMap& tensors) {
    const bool last = choice.layer == network(ownEncoder).usualLayer;
    std::vector<int> blocks = trunkBlocks(tensors);
    if (!last && layerIndex(choice) >= blocks.size())
        throw Error("%1: this model has no layer '%2'", file, choice.layer);
    if (blocks.empty()) {
        const std::shared_ptr<ml::VitImpl> encoder = ml::readEncoder(file).ptr();
        encoder->eval();
        side_ = encoder->shape().side;
        steps_ = {[encoder](const Tensor& greys) { return encoder->forward(ml::vitInput(greys * 255)); }};
        return;
    }
    if (!last)
        blocks.resize(layerIndex(choice) + 1);
    const auto trunk = std::make_shared<ml::ResNetImpl>(blocks);
    ml::copyState(tensors, ml::stateOf(*trunk), file, "trunk.");
    ml::freeze(*trunk, ml::Workload::Batches);
    steps_ = {ml::standardised};
    for (std::size_t index = 0; index <= blocks.size(); ++index)
        steps_.emplace_back([trunk, index](const Tensor& map) { return trunk->step(index, map); });
}

void FeatureNetwork::warmUp() {
    const cv::Mat black = cv::Mat::zeros(side_, side_, CV_8U);
    inParallel(1, [&](std::size_t) { width_ = static_cast<int>(run(&black, 1).size(1)); });
}

Tensor FeatureNetwork::run(const cv::Mat* images, std::size_t count) const {
    // While the maps are large, one image at a time keeps them in the cache. Later it is the weights that are large.
    constexpr int largestSharedMap = 28;
    const torch::InferenceMode inference;
    std::vector<Tensor> maps;
    auto step = steps_.begin();
    for (std::size_t index = 0; index < count; ++index) {
        Tensor map = ml::toTensor(squared(images[index], side_)).view({1, 1, side_, side_}) / 255;
        for (step = steps_.begin(); step != steps_.end() && map.dim() == 4 && map.size(2) > largestSharedMap; ++step)
            map = (*step)(map);
        maps.push_back(map);
    }
    Tensor batch = torch::cat(maps);
    for (; step != steps_.end(); ++step)
        batch = (*step)(batch);
    return (batch.dim() == 4 ? batch.mean({2, 3}) : batch).contiguous();
}

cv::Mat FeatureNetwork::features(const std::vector<cv::Mat>& images, const Progress& progress) const {
    const std::size_t batch = std::clamp<std::size_t>(images.size() / threadCount(), 1, 8);
    cv::Mat rows(static_cast<int>(images.size()), width_, CV_32F);
    inParallel((images.size() + batch - 1) / batch,
               [&](std::size_t task) {
                   const std::size_t first = task * batch;
                   const Tensor values = run(&images[first], std::min(batch, images.size() - first));
                   std::copy_n(values.const_data_ptr<float>(), values.numel(),
                               rows.ptr<float>(static_cast<int>(first)));
               },
               [&](std::size_t done, std::size_t) { progress(std::min(done * batch, images.size()), images.size()); });
    if (!cv::checkRange(rows))
        throw Error("a network's features are not finite numbers, so its weights are damaged");
    return rows;
}

} // namespace pantomo::caries
