#include "core/ml/training/mixed_precision.h"

#include <ATen/autocast_mode.h>

namespace pantomo::ml {

MixedPrecision::MixedPrecision(torch::Device device) {
    at::autocast::set_autocast_dtype(at::kCUDA, at::kBFloat16);
    at::autocast::set_autocast_enabled(at::kCUDA, device.is_cuda());
}

MixedPrecision::~MixedPrecision() {
    at::autocast::set_autocast_enabled(at::kCUDA, false);
    at::autocast::clear_cache();
}

} // namespace pantomo::ml
