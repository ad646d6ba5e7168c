#pragma once

#include <torch/types.h>

namespace pantomo::ml {

/// While it lives, a GPU computes in bfloat16 where that is safe. It changes nothing on the CPU.
class MixedPrecision {
public:
    explicit MixedPrecision(torch::Device device);
    MixedPrecision(const MixedPrecision&) = delete;
    MixedPrecision& operator=(const MixedPrecision&) = delete;
    ~MixedPrecision();
};

} // namespace pantomo::ml
