#include "core/ml/inference/condition_model.h"

#include "core/formats/models/model_reliability.h"

namespace pantomo::ml {

ConditionModel::ConditionModel(const ModelFile& model) : id_(model.id) {
    int channel = 0;
    for (const nlohmann::json& entry : model.manifest.at("conditions")) {
        if (!entry.value("withheld", false))
            outputs_.push_back({channel,
                                parseConditionReliability(entry, model.architecture),
                                {entry.value("slope", 1.0), entry.value("intercept", 0.0)},
                                id_,
                                entry.value("lower_jaw_only", false)});
        ++channel;
    }
}

std::vector<ConditionReliability> ConditionModel::conditions() const {
    std::vector<ConditionReliability> list;
    list.reserve(outputs_.size());
    for (const Output& output : outputs_)
        list.push_back(output.reliability);
    return list;
}

Prediction ConditionModel::Output::prediction(double logit, HeatMap evidence) const {
    return {reliability.condition,
            calibration.probability(logit),
            reliability.threshold,
            std::move(evidence),
            reliability.experimental,
            {},
            model};
}

} // namespace pantomo::ml
