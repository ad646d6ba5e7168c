#pragma once

#include "core/base/message.h"
#include "core/ml/training/trainer.h"
#include "core/ml/training/training_job.h"

#include <nlohmann/json.hpp>
#include <opencv2/core/types.hpp>

namespace pantomo::ml {

/// The settings of a training run, from a JSON file. They become the first part of the model's manifest.
struct Recipe {
    nlohmann::json settings;
    std::vector<int> trunk;
    cv::Size input;
    int batch = 0;
    Schedule schedule;
    double heldOut = 0; ///< the share of the real images that is kept out of training
    std::map<Origin, double> shares;
    double teacherWeight = 0; ///< of the loss on the probabilities in the data sets; 0 ignores them
};

/// A recipe's number. Throws Error if it is missing, of another type or out of range.
template <class Number>
Number within(const nlohmann::json& settings, const char* key, Number low, Number high) {
    const nlohmann::json value = settings.value(key, nlohmann::json());
    if (!value.is_number() || value < low || value > high || value.get<double>() != value.get<Number>())
        throw Error("'%1' is %2, and must be a number from %3 to %4", key, value.dump(), low, high);
    return value.get<Number>();
}

/// Throws Error if `settings` is not an object, or has a key that is not among the space-separated `knownKeys`.
void requireKnownKeys(const nlohmann::json& settings, std::string_view knownKeys);

/// Reads a recipe of this kind, from a file or by a shipped one's name. Whatever `interpret` throws becomes an Error
/// with the file's name.
void withRecipe(const Path& recipe, std::string_view kind, const std::function<void(nlohmann::json&)>& interpret);

/// Throws Error with the file's name and the cause.
Recipe readRecipe(const TrainingJob& job, std::string_view kind);

} // namespace pantomo::ml
