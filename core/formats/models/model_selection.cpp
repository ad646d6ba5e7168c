#include "core/formats/models/model_selection.h"

#include "core/base/installation.h"
#include "core/base/message.h"

#include <algorithm>

namespace pantomo {

void ModelSelection::addSource(const Path& file, const std::vector<std::string>& allowed) {
    ModelManifest manifest = loadManifest(file);
    if (manifest.kind != ModelKind::Classifier && manifest.kind != ModelKind::CariesPredictor)
        throw Error("%1: this model is a %2, and a %3 is needed", file, getModelKindId(manifest.kind),
                    getModelKindId(ModelKind::Classifier));
    std::erase_if(manifest.conditions, [&](const std::string& condition) {
        return (!allowed.empty() && !std::ranges::contains(allowed, condition)) ||
               std::ranges::any_of(sources, [&](const ConditionSource& source) {
                   return std::ranges::contains(source.conditions, condition);
               });
    });
    if (!manifest.conditions.empty())
        sources.push_back({file, std::move(manifest.conditions)});
}

Path getShippedModel(ModelKind kind) {
    return resourcePath("models") / (getModelKindId(kind) + ".safetensors");
}

} // namespace pantomo
