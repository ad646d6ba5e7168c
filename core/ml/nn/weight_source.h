#pragma once

#include "core/base/message.h"
#include "core/ml/io/safetensors.h"

namespace pantomo::ml {

/// Gives the float tensor that torchvision or timm keeps under a name, in the given shape.
using WeightSource = std::function<torch::Tensor(const std::string& name, torch::IntArrayRef shape)>;

/// It refers to `tensors`, and throws Error, naming `origin`, for one that is missing or has another shape.
inline WeightSource weightsIn(const TensorMap& tensors, const Path& origin) {
    return [&tensors, origin](const std::string& name, torch::IntArrayRef shape) {
        // timm has VGG's first two dense layers as convolutions, and so its classifier has other names too.
        static const std::map<std::string, std::string> timmNames = {
            {"classifier.0", "pre_logits.fc1"}, {"classifier.3", "pre_logits.fc2"}, {"classifier.6", "head.fc"}};
        auto found = tensors.find(name);
        const std::size_t dot = name.rfind('.');
        if (const auto other = timmNames.find(name.substr(0, dot)); found == tensors.end() && other != timmNames.end())
            found = tensors.find(other->second + name.substr(dot));
        torch::Tensor tensor = found == tensors.end() ? torch::Tensor() : found->second;
        if (tensor.defined() && shape.size() == 2 && tensor.dim() == 4)
            tensor = tensor.flatten(1);
        if (!tensor.defined() || tensor.sizes() != shape)
            throw Error("%1: these weights are for another network: '%2' is missing or has another shape", origin,
                        name);
        return tensor.to(torch::kFloat);
    };
}

} // namespace pantomo::ml
