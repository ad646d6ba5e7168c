#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace pantomo::caries {

struct TestedTooth {
    int item = 0; ///< its place in the sample, from 1
    bool carious = false;
    int patient = 0; ///< from 0
    int fold = 0;
    std::int64_t radiograph = 0; ///< 0 outside a project, as is the next
    int number = 0;
};

/// One way to detect caries, and what it said of each tooth when it had not learnt from the tooth's fold.
struct Method {
    enum class Role {
        Texture,      ///< the SVM on texture alone
        Deep,         ///< the SVM on one network's features
        Fused,        ///< the same with texture
        Classifier,   ///< one classifier on the fused features that each training fold chose
        Selected,     ///< the classifier that each training fold chose
        Predictor,    ///< a saved predictor
        ProjectModel, ///< the predictions that the project has
    };

    Role role = Role::Texture;
    std::string name; ///< a network's title or a classifier's id
    std::string layer;
    std::vector<double> probabilities;
    std::vector<bool> calls;
    std::vector<std::string> choices; ///< what each training fold chose
};

/// The stages of the paper's Table 6, in seconds on the clock.
struct Times {
    double loading = 0;
    double deep = 0;
    double texture = 0;
    double fusion = 0;
    double training = 0;
    double predicting = 0;
    int cached = 0; ///< how many pairs of a tooth and a network were not computed anew
};

/// The record of a run, from which every figure is computed. It is in English, and names no patient or image file.
struct Evaluation {
    int folds = 1;
    std::uint64_t seed = 1;
    int levels = 0;
    int distance = 0;
    std::vector<TestedTooth> teeth;
    std::vector<Method> methods;
    Times times;
    std::vector<std::string> caveats;
};

nlohmann::json toJson(const Evaluation& evaluation);
/// Throws if the record is damaged or of a newer format.
Evaluation evaluationFrom(const nlohmann::json& record);

} // namespace pantomo::caries
