#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pantomo {

/// How one condition of a model did on teeth that were kept out of its training.
struct ConditionReliability {
    std::string condition;
    double threshold = 0.5;
    std::optional<double> mcc;
    std::optional<double> sensitivity;
    std::optional<double> precision;
    int positives = 0; ///< labelled teeth behind those figures
    /// Its labels were made by a model, so the figures are agreement with those and not accuracy.
    bool experimental = false;
    /// The same teeth set the threshold, so the figures are too good.
    bool tunedOnThem = false;
};

/// What a user should know of the model behind a prediction.
struct ModelInfo {
    std::string id; ///< as in Analysis::model
    std::vector<ConditionReliability> conditions;
};

} // namespace pantomo
