#pragma once

#include "core/base/output.h"

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

/// What a model file says of itself. It can be read without LibTorch.
namespace pantomo {

inline constexpr int modelFormat = 1;
inline constexpr std::uintmax_t largestModelFile = 2048 * mebibyte;
/// Of the manifest in a safetensors file's metadata.
inline constexpr const char* manifestKey = "pantomo";
inline constexpr const char* cariesPredictorKey = "pantomo_caries";

/// An autoencoder and a candidate are intermediate results of the conditions paper's grid.
enum class ModelKind { Segmenter, Classifier, CariesPredictor, Autoencoder, Candidate };
enum class ModelArchitecture { Convolutional, VisionTransformer };

/// The name in manifests and model ids.
const std::string& getModelKindId(ModelKind kind);

/// Throws Error if `file` must not be replaced by a model of this kind.
inline OutputFile createModelOutput(const Path& file, ModelKind kind) {
    return {file, {getModelKindId(kind)}};
}

struct ModelManifest {
    ModelKind kind = ModelKind::Segmenter;
    ModelArchitecture architecture = ModelArchitecture::Convolutional;
    /// Changes with the weights and with the manifest, such as a threshold.
    std::string id;
    /// The ids of the conditions that it assesses, without those that it withholds.
    std::vector<std::string> conditions;
    /// The whole stored manifest: network shape, calibration, metrics and training data.
    nlohmann::json fields;
};

/// From the metadata of a safetensors file. Throws Error, naming `file`, if it has no manifest or one of a newer
/// format.
ModelManifest parseManifest(const std::map<std::string, std::string>& metadata, const Path& file);

/// Reads only the file's header, so it does not notice damaged weights.
ModelManifest loadManifest(const Path& file);
/// The manifest's `fields`, with the model's "id" added.
nlohmann::json readManifest(const Path& file);

/// A number of a manifest's entry; empty if it is absent or undefined.
inline std::optional<double> figureIn(const nlohmann::json& entry, const char* key) {
    return entry.contains(key) && entry[key].is_number() ? std::optional(entry[key].get<double>()) : std::nullopt;
}

} // namespace pantomo
