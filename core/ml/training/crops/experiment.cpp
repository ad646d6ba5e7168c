#include "core/base/message.h"
#include "core/formats/models/model_manifest.h"
#include "core/ml/training/crops/stages.h"

namespace pantomo::ml {

nlohmann::json Experiment::identity(nlohmann::json particulars) const {
    particulars.update({{"recipe", recipe.settings}, {"data", set.description()}, {"vit", recipe.vit.toJson()}});
    return particulars;
}

bool Experiment::finished(const std::string& stage, const nlohmann::json& identity) const {
    if (!exists(fileOf(stage)))
        return false;
    nlohmann::json manifest = readManifest(fileOf(stage));
    for (const auto& [key, value] : identity.items())
        if (manifest[key] != value)
            throw Error("%1: this model is from another recipe or other data; delete it or choose another output",
                        fileOf(stage));
    return true;
}

} // namespace pantomo::ml
