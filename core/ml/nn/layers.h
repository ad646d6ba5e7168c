#pragma once

#include "core/ml/nn/frozen_conv.h"

#include <torch/nn/module.h>
#include <torch/nn/modules/batchnorm.h>
#include <torch/nn/modules/conv.h>

namespace pantomo::ml {

using torch::Tensor;

/// Convolution, batch normalisation, an optional shortcut, then ReLU.
class ConvUnitImpl : public torch::nn::Module {
public:
    explicit ConvUnitImpl(const ConvShape& shape);

    Tensor forward(const Tensor& input, const Tensor& shortcut = {});
    /// For inference only: folds the normalisation into the convolution, and frees the trainable weights.
    void freeze(Workload workload);

private:
    ConvShape shape_;
    torch::nn::Conv2d conv_{nullptr};
    torch::nn::BatchNorm2d norm_{nullptr};
    std::optional<FrozenConv> frozen_;
};
TORCH_MODULE(ConvUnit);

/// ResNet's basic block.
class ResidualBlockImpl : public torch::nn::Module {
public:
    ResidualBlockImpl(int inputs, int outputs, int stride = 1, int dilation = 1);
    Tensor forward(const Tensor& input);

private:
    ConvUnit first_{nullptr};
    ConvUnit second_{nullptr};
    ConvUnit downsample_{nullptr};
};
TORCH_MODULE(ResidualBlock);

/// One step down a feature pyramid: doubles the coarse map, adds the fine one and smooths the sum.
class MergeBlockImpl : public torch::nn::Module {
public:
    MergeBlockImpl(int coarse, int fine, int outputs);
    Tensor forward(const Tensor& coarse, const Tensor& fine);

private:
    ConvUnit reduce_{nullptr};
    ConvUnit lateral_{nullptr};
    ConvUnit smooth_{nullptr};
};
TORCH_MODULE(MergeBlock);

/// ResNet's 3 x 3 max pooling of stride 2. In inference mode it skips the index tensor that LibTorch computes for the
/// backward pass, which takes most of the time.
Tensor poolStem(const Tensor& map);

/// Appends two channels that run from -1 to 1 across and down the map.
Tensor withCoordinates(const Tensor& map);

/// Moves a network's weights to `device`, in the channels-last layout that is fastest everywhere.
void place(torch::nn::Module& network, torch::Device device);

/// Readies a network for inference on the CPU.
void freeze(torch::nn::Module& network, Workload workload = Workload::OneImage);

} // namespace pantomo::ml
