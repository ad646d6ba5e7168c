#pragma once

#include "core/base/files.h"
#include "core/ml/nn/layers.h"
#include "core/ml/nn/weight_source.h"

#include <torch/nn/modules/container/sequential.h>

namespace pantomo::ml {

/// The convolutional part of a ResNet, or its first stages.
class ResNetImpl : public torch::nn::Module {
public:
    enum class Block { Basic, Bottleneck };

    /// Blocks in each stage: {2, 2, 2, 2} is ResNet-18, and {3, 4, 6, 3} bottlenecks are ResNet-50. The stages have 64,
    /// 128, 256 and 512 channels, or four times as many with bottlenecks.
    explicit ResNetImpl(const std::vector<int>& blocks, Block block = Block::Basic, int colours = 1);

    /// The stem's map at stride 2, then each stage's at strides 4, 8, 16 and 32.
    std::vector<Tensor> forward(const Tensor& images);
    /// The map at that index of forward(), from the one before it or from the images.
    Tensor step(std::size_t index, const Tensor& input);

    /// From timm's or torchvision's ImageNet weights, or from the trunk of a Pantomo model.
    void loadStart(const Path& weights);
    using Module::load;
    void load(const WeightSource& weights);

private:
    ConvUnit stem_{nullptr};
    std::vector<torch::nn::Sequential> stages_;
};
TORCH_MODULE(ResNet);

} // namespace pantomo::ml
