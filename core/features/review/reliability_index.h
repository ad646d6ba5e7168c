#pragma once

#include "core/base/files.h"
#include "core/domain/model_info.h"

#include <map>

namespace pantomo {

/// The measured reliability of the shipped classifier and of every model that a project stores, active or not. It is
/// read from the models' manifests, so it does not need the engine.
class ReliabilityIndex {
public:
    explicit ReliabilityIndex(Path projectDirectory) : projectDirectory_(std::move(projectDirectory)) {}

    /// `modelIds` is Prediction::model or Analysis::model: ids with spaces between them, of which the last that
    /// assesses `condition` answers. Empty if no such model's file can be read.
    std::optional<ConditionReliability> findReliability(std::string_view modelIds, std::string_view condition);

private:
    void loadModels();

    Path projectDirectory_;
    /// By model id. An id that has no file has an empty entry, so that the files are read once for each id.
    std::map<std::string, std::vector<ConditionReliability>> conditionsByModel_;
};

} // namespace pantomo
