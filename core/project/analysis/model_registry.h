#pragma once

#include "core/project/storage/case_store.h"

namespace pantomo {

/// The named models whose output a project holds. A model's name is the source of its layers: the ids of its networks
/// for one of Pantomo's own, and the name given at import for an outside model. Models are never combined here.
/// ActiveModels decides which ones analyse new radiographs.
class ModelRegistry {
public:
    explicit ModelRegistry(Project& project) : project_(project) {}

    /// Those that have predicted a condition. Outside models come first, and then the most recently used.
    std::vector<std::string> listPredictingModels() const;
    /// The model's newest output for the radiograph; empty if it has not analysed it.
    std::optional<Analysis> loadAnalysis(std::string_view name, Id radiograph) const;
    /// Every radiograph of the patients that the model may have learnt from. For the shipped networks, these are the
    /// ones that their manifests list; for any other model, also the project's training and validation splits.
    std::set<Id> findTrainingRadiographs(std::string_view name) const;

private:
    Project& project_;
};

} // namespace pantomo
