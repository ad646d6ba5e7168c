#include "core/ml/nn/resnet.h"

#include "core/ml/io/model_file.h"

namespace pantomo::ml {
namespace {

/// timm keeps a convolution and its normalisation side by side, where a ConvUnit holds both.
std::string timmName(std::string name) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> renamed = {{
        {"downsample.conv.", "downsample.0."},
        {"downsample.norm.", "downsample.1."},
        {"conv1.norm.", "bn1."},
        {"conv2.norm.", "bn2."},
        {"conv3.norm.", "bn3."},
        {".conv.", "."},
    }};
    for (const auto& [ours, theirs] : renamed)
        if (const auto at = name.find(ours); at != std::string::npos)
            return name.replace(at, ours.size(), theirs);
    return name;
}

class Bottleneck : public torch::nn::Module {
public:
    Bottleneck(int inputs, int outputs, int stride) {
        const int narrow = outputs / 4;
        first_ = register_module("conv1", ConvUnit(ConvShape{inputs, narrow, 1}));
        second_ = register_module("conv2", ConvUnit(ConvShape{narrow, narrow, 3, stride}));
        third_ = register_module("conv3", ConvUnit(ConvShape{narrow, outputs, 1}));
        if (inputs != outputs)
            downsample_ = register_module("downsample", ConvUnit(ConvShape{inputs, outputs, 1, stride, 1, false}));
    }

    Tensor forward(const Tensor& input) {
        return third_(second_(first_(input)), downsample_ ? downsample_(input) : input);
    }

private:
    ConvUnit first_{nullptr};
    ConvUnit second_{nullptr};
    ConvUnit third_{nullptr};
    ConvUnit downsample_{nullptr};
};

} // namespace

ResNetImpl::ResNetImpl(const std::vector<int>& blocks, Block block, int colours) {
    int channels = 64;
    stem_ = register_module("conv1", ConvUnit(ConvShape{colours, channels, 7, 2}));
    for (const int count : blocks) {
        const int outputs = (block == Block::Basic ? 64 : 256) << stages_.size();
        torch::nn::Sequential stage;
        for (int index = 0; index < count; ++index) {
            const int stride = index == 0 && !stages_.empty() ? 2 : 1;
            if (block == Block::Basic)
                stage->push_back(ResidualBlock(channels, outputs, stride));
            else
                stage->push_back(std::make_shared<Bottleneck>(channels, outputs, stride));
            channels = outputs;
        }
        stages_.push_back(register_module("layer" + std::to_string(stages_.size() + 1), stage));
    }
}

std::vector<Tensor> ResNetImpl::forward(const Tensor& images) {
    std::vector<Tensor> maps;
    maps.reserve(stages_.size() + 1);
    for (std::size_t index = 0; index <= stages_.size(); ++index)
        maps.push_back(step(index, index == 0 ? images : maps.back()));
    return maps;
}

Tensor ResNetImpl::step(std::size_t index, const Tensor& input) {
    if (index == 0)
        return stem_(input);
    return stages_.at(index - 1)->forward(index == 1 ? poolStem(input) : input);
}

void ResNetImpl::loadStart(const Path& weights) {
    TensorMap tensors = readTensors(weights).tensors;
    const auto stem = tensors.find("conv1.weight");
    if (stem == tensors.end()) {
        copyState(tensors, stateOf(*this), weights, "trunk.");
        return;
    }
    stem->second = stem->second.to(torch::kFloat).sum(1, true); // a grey image is the same in all three colours
    load(weightsIn(tensors, weights));
}

void ResNetImpl::load(const WeightSource& weights) {
    for (const auto& [name, tensor] : stateOf(*this))
        tensor.copy_(weights(timmName(name), tensor.sizes()));
}

} // namespace pantomo::ml
