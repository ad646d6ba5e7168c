#pragma once

#include "core/ml/nn/int8_conv.h"
#include "core/ml/nn/winograd_conv.h"

namespace pantomo::ml {

/// What frozen convolutions are made quick for.
enum class Workload {
    OneImage, ///< all threads share each convolution, and those of 3 x 3 work on bytes where they can
    Batches,  ///< each thread has images of its own, and all is in floats
};

/// A convolution with fixed weights, an optional shortcut and ReLU, for inference on the CPU. Where LibTorch has
/// oneDNN, all three are one kernel and the weights are laid out for it once rather than at every call.
class FrozenConv {
public:
    FrozenConv(const ConvShape& shape, const torch::Tensor& weight, torch::Tensor bias,
               Workload workload = Workload::OneImage);

    /// `shortcut` may be undefined. After the first call, several threads may call it at once.
    torch::Tensor operator()(const torch::Tensor& input, const torch::Tensor& shortcut);

private:
    ConvShape shape_;
    torch::Tensor weight_;
    torch::Tensor bias_;
    std::optional<Int8Conv> int8_;
    std::optional<WinogradConv> winograd_;
};

} // namespace pantomo::ml
