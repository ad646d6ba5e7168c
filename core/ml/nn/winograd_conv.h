#pragma once

#include <torch/types.h>

namespace pantomo::ml {

/// A padded 3 x 3 convolution of stride 1 by Winograd's F(4 x 4, 3 x 3), which needs a quarter of the multiplications.
/// It is meant for one thread an image or batch: only its matrix products would use more. Any thread may call it.
class WinogradConv {
public:
    /// Both channel counts must be multiples of this.
    static constexpr int lanes = 16;

    WinogradConv(const torch::Tensor& weight, const torch::Tensor& bias, bool relu);

    /// `shortcut` may be undefined. The result is channels-last.
    torch::Tensor operator()(const torch::Tensor& input, const torch::Tensor& shortcut) const;

private:
    torch::Tensor weight_; ///< [36, inputs, outputs]
    torch::Tensor bias_;
    bool relu_;
};

} // namespace pantomo::ml
