#pragma once

#include "core/ml/nn/layers.h"

namespace pantomo::ml {

/// Segments one class of region, such as implant fixtures, from the feature maps of a ResNet trunk.
class RegionNetImpl : public torch::nn::Module {
public:
    RegionNetImpl();

    /// `trunkMaps` are ResNet's outputs. Returns [image, row, column] logits at stride 2.
    Tensor forward(const std::vector<Tensor>& trunkMaps);

private:
    MergeBlock to8_{nullptr};
    MergeBlock to4_{nullptr};
    torch::nn::Conv2d logits_{nullptr};
};
TORCH_MODULE(RegionNet);

} // namespace pantomo::ml
