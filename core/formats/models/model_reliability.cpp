#include "core/formats/models/model_reliability.h"

#include "core/base/message.h"

namespace pantomo {

ConditionReliability parseConditionReliability(const nlohmann::json& entry, ModelArchitecture architecture) {
    return {entry.at("id"),
            entry.value("threshold", 0.5),
            figureIn(entry, "mcc"),
            figureIn(entry, "sensitivity"),
            figureIn(entry, "precision"),
            entry.value("positives", 0),
            entry.value("experimental", false),
            entry.value("tuned", architecture == ModelArchitecture::Convolutional)};
}

ModelInfo loadModelInfo(const Path& file) {
    ModelManifest manifest = loadManifest(file);
    ModelInfo model{manifest.id};
    try {
        if (manifest.kind == ModelKind::CariesPredictor) { // its cross-validated metrics are top-level fields
            manifest.fields.update({{"id", "caries"}, {"tuned", false}});
            model.conditions.push_back(parseConditionReliability(manifest.fields, manifest.architecture));
        } else if (manifest.kind == ModelKind::Classifier) {
            for (const nlohmann::json& entry : manifest.fields.at("conditions"))
                if (!entry.value("withheld", false))
                    model.conditions.push_back(parseConditionReliability(entry, manifest.architecture));
        }
    } catch (const nlohmann::json::exception& error) {
        throw Error("%1: the model's manifest is damaged: %2", file, error.what());
    }
    return model;
}

} // namespace pantomo
