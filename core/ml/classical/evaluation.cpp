#include "core/ml/classical/evaluation.h"

#include "core/base/message.h"

#include <nlohmann/json.hpp>

namespace pantomo::caries {
namespace {
constexpr int format = 1;
}

NLOHMANN_JSON_SERIALIZE_ENUM(Method::Role, {{Method::Role::Texture, "texture"},
                                            {Method::Role::Deep, "deep"},
                                            {Method::Role::Fused, "fused"},
                                            {Method::Role::Classifier, "classifier"},
                                            {Method::Role::Selected, "selected"},
                                            {Method::Role::Predictor, "predictor"},
                                            {Method::Role::ProjectModel, "project_model"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestedTooth, item, carious, patient, fold, radiograph, number)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Method, role, name, layer, probabilities, calls, choices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Times, loading, deep, texture, fusion, training, predicting, cached)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Evaluation, folds, seed, levels, distance, teeth, methods, times, caveats)

nlohmann::json toJson(const Evaluation& evaluation) {
    nlohmann::json record = evaluation;
    record["format"] = format;
    return record;
}

Evaluation evaluationFrom(const nlohmann::json& record) {
    if (record.at("format") > format)
        throw Error("a newer Pantomo made these results");
    Evaluation evaluation = record;
    const auto count = std::ssize(evaluation.teeth);
    const auto placed = [&](const TestedTooth& tooth) {
        return tooth.fold >= 0 && tooth.fold < evaluation.folds && tooth.patient >= 0 && tooth.patient < count;
    };
    const auto whole = [&](const Method& method) {
        return std::ssize(method.probabilities) == count && std::ssize(method.calls) == count;
    };
    if (evaluation.folds < 1 || evaluation.folds > count || evaluation.methods.empty() ||
        !std::ranges::all_of(evaluation.teeth, placed) || !std::ranges::all_of(evaluation.methods, whole))
        throw Error("the teeth, folds and predictions do not fit together");
    return evaluation;
}

} // namespace pantomo::caries
