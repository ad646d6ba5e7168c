#pragma once

#include "core/domain/model_info.h"
#include "core/formats/models/model_manifest.h"

namespace pantomo {

/// The metrics in `entry`, which is an element of a classifier manifest's "conditions".
ConditionReliability parseConditionReliability(const nlohmann::json& entry, ModelArchitecture architecture);

/// The id and the metrics of each assessed condition of a classifier or a caries predictor. Reads only the file's
/// header. Throws Error if the manifest is missing or damaged.
ModelInfo loadModelInfo(const Path& file);

} // namespace pantomo
