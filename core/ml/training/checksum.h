#pragma once

#include "core/base/files.h"
#include <torch/types.h>

/// These tie a checkpoint to what its run was given.
namespace pantomo::ml {

/// Of contiguous tensors on the CPU.
std::uint32_t checksumOf(std::initializer_list<torch::Tensor> tensors);
/// 0 for an empty path.
std::uint32_t checksumOf(const Path& file);

} // namespace pantomo::ml
