#pragma once

#include "core/formats/models/model_manifest.h"
#include "core/ml/io/safetensors.h"

#include <nlohmann/json.hpp>
#include <torch/nn/module.h>

namespace pantomo::ml {

/// A trained network: its weights, and a manifest that says how to build, feed and read it.
struct ModelFile {
    Path path;
    std::string id; ///< the kind and the weights' checksum
    nlohmann::json manifest;
    TensorMap weights;
    ModelArchitecture architecture = ModelArchitecture::Convolutional;
};

/// `kind` is "segmenter", "classifier", "autoencoder" or "candidate".
void writeModel(const Path& path, ModelKind kind, nlohmann::json manifest, const TensorMap& weights);

/// The same weights, with those of convolutions at half precision.
TensorMap compact(TensorMap weights);

/// Throws Error if the file is damaged, of another kind or of a newer format.
ModelFile readModel(const Path& path, ModelKind kind);

/// The network's parameters and buffers by name. They share the network's memory.
TensorMap stateOf(const torch::nn::Module& network);

/// Fills each tensor of `target` from the one named `prefix` + its name. Throws Error, naming `origin`, if one is
/// missing or has another shape.
void copyState(const TensorMap& source, const TensorMap& target, const Path& origin, const std::string& prefix = {});

} // namespace pantomo::ml
