#pragma once

#include "core/ml/nn/weight_source.h"

namespace pantomo::ml {

/// A network for inference, as steps that each take the output of the one before.
using Steps = std::vector<std::function<torch::Tensor(const torch::Tensor&)>>;

/// One of the caries paper's eight networks, by its id in caries::networks(), with one step for each layer listed
/// there. The first takes [image, 1, side, side] greys from 0 to 1. They are frozen for Workload::Batches.
Steps imageNetSteps(std::string_view id, const WeightSource& weights);

} // namespace pantomo::ml
