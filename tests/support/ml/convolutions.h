#pragma once

namespace pantomo::test {

/// How far a frozen 3 x 3 convolution with a shortcut is from LibTorch's own, as a share of that one's norm. The input
/// is `gain` times rectified noise, or with `saturated` all ones under weights that are all ones.
double frozenError(int stride, int dilation, double gain, bool saturated);

/// Whether the stem's pooling of a random batch of two with this size equals LibTorch's max_pool2d exactly.
bool poolingMatchesLibTorch(int height, int width);

} // namespace pantomo::test
