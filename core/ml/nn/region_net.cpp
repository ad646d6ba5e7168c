#include "core/ml/nn/region_net.h"

namespace pantomo::ml {

RegionNetImpl::RegionNetImpl()
    : to8_(register_module("to8", MergeBlock(256, 128, 48))), to4_(register_module("to4", MergeBlock(48, 64, 24))),
      logits_(register_module("logits", torch::nn::Conv2d(24, 4, 1))) {}

Tensor RegionNetImpl::forward(const std::vector<Tensor>& trunkMaps) {
    return torch::pixel_shuffle(logits_(to4_(to8_(trunkMaps[3], trunkMaps[2]), trunkMaps[1])), 2).squeeze(1);
}

} // namespace pantomo::ml
