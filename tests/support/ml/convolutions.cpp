#include "tests/support/ml/convolutions.h"

#include "core/ml/nn/frozen_conv.h"
#include "core/ml/nn/layers.h"

#include <torch/utils.h>

namespace pantomo::test {

double frozenError(int stride, int dilation, double gain, bool saturated) {
    const torch::InferenceMode inference;
    torch::manual_seed(1);
    const auto values = [&](torch::IntArrayRef sizes) { return saturated ? torch::ones(sizes) : torch::randn(sizes); };
    const torch::Tensor input = gain * values({2, 32, 22, 40}).relu();
    const torch::Tensor weight = values({48, 32, 3, 3});
    const torch::Tensor bias = torch::randn({48});
    const torch::Tensor plain = torch::conv2d(input, weight, bias, stride, dilation, dilation);
    const torch::Tensor shortcut = torch::randn_like(plain);
    const torch::Tensor expected = (plain + shortcut).relu();
    const torch::Tensor found = ml::FrozenConv({32, 48, 3, stride, dilation}, weight, bias)(input, shortcut);
    return ((found - expected).norm() / expected.norm()).item<double>();
}

bool poolingMatchesLibTorch(int height, int width) {
    const torch::InferenceMode inference;
    const torch::Tensor map = torch::randn({2, 24, height, width}).contiguous(torch::MemoryFormat::ChannelsLast);
    return ml::poolStem(map).equal(torch::max_pool2d(map, 3, 2, 1));
}

} // namespace pantomo::test
