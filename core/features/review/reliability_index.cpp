#include "core/features/review/reliability_index.h"

#include "core/base/message.h"
#include "core/formats/models/model_reliability.h"
#include "core/project/analysis/active_models.h"

#include <ranges>

namespace pantomo {

void ReliabilityIndex::loadModels() {
    const auto loadFile = [this](const Path& file) {
        try {
            ModelInfo model = loadModelInfo(file);
            conditionsByModel_[model.id] = std::move(model.conditions);
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next analysis reports a damaged model
        }
    };
    loadFile(getShippedModel(ModelKind::Classifier));
    try {
        for (const Path& file : ActiveModels(projectDirectory_).listStoredFiles())
            loadFile(file);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next analysis reports a damaged list of models
    }
}

std::optional<ConditionReliability> ReliabilityIndex::findReliability(std::string_view modelIds,
                                                                      std::string_view condition) {
    std::optional<ConditionReliability> found;
    for (const std::string& id : modelIds | std::views::split(' ') | std::ranges::to<std::vector<std::string>>()) {
        if (conditionsByModel_.try_emplace(id).second)
            loadModels();
        for (const ConditionReliability& reliability : conditionsByModel_.at(id))
            if (reliability.condition == condition)
                found = reliability;
    }
    return found;
}

} // namespace pantomo
