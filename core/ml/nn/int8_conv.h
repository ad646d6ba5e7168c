#pragma once

#include "core/ml/nn/conv_shape.h"

#include <torch/types.h>

namespace pantomo::ml {

/// A convolution that multiplies bytes, at least twice as fast as floats and about 1% off. It takes and gives floats.
/// Each input is scaled by its own largest value, so no model needs calibrating for it.
class Int8Conv {
public:
    /// Whether this processor has quick kernels for it.
    static bool isAvailable();

    Int8Conv(const ConvShape& shape, const torch::Tensor& weight, torch::Tensor bias);

    /// `input` must not be negative, as after a ReLU. The result is channels-last.
    torch::Tensor operator()(const torch::Tensor& input, bool relu);

private:
    ConvShape shape_;
    torch::Tensor scales_; ///< of each output channel's weights
    torch::Tensor weight_;
    torch::Tensor bias_;
};

} // namespace pantomo::ml
