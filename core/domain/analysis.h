#pragma once

#include "core/domain/mask.h"

#include <string>
#include <string_view>
#include <vector>

namespace pantomo {

/// Where the model saw evidence: a coarse grid of strengths (0 to 255, row by row) to be stretched over `area`.
struct HeatMap {
    Box area;
    int columns = 0;
    int rows = 0;
    std::vector<std::uint8_t> strengths;

    bool operator==(const HeatMap&) const = default;
};

/// The model's view of one condition on one tooth.
struct Prediction {
    std::string condition;
    double probability = 0;
    double threshold = 0.5;
    HeatMap evidence;
    /// Learnt from labels that a model made, not a dentist. It is marked so wherever it shows.
    bool experimental = false;
    /// The finding's extent in image pixels. Empty for a negative prediction, or if the model outlines no such finding.
    Mask outline;
    std::string model; ///< the id of the model that made it

    bool positive() const { return probability >= threshold; }
    bool operator==(const Prediction&) const = default;
};

struct Tooth {
    int number = 0; ///< FDI, or the tooth id of an implant or supernumerary tooth (tooth_id.h)
    Mask mask;
    double score = 1; ///< confidence that this is a tooth and has this number
    /// A condition that is not listed was not assessed. That never means absent.
    std::vector<Prediction> predictions;

    const Prediction* prediction(std::string_view condition) const {
        for (const Prediction& candidate : predictions)
            if (candidate.condition == condition)
                return &candidate;
        return nullptr;
    }
    bool operator==(const Tooth&) const = default;
};

/// Why a whole analysis should be doubted.
enum class Caution {
    None,
    NoTeeth,                ///< none were found: a toothless jaw, or not a panoramic radiograph
    Unrecognised,           ///< the model is lost, so its teeth were withheld
    MixedDentition,         ///< a child's dentition, on which the models have not been validated
    ContradictingQuadrants, ///< imported numbers contradict the sides of the image
};

/// The sentence to show with an analysis; empty for Caution::None.
std::string describe(Caution caution);

/// The name in files and in the database, such as "mixed_dentition".
std::string_view cautionId(Caution caution);
Caution cautionFromId(std::string_view id);

/// The teeth of one radiograph, in the pixels of the upright image. Each number occurs once.
struct Analysis {
    int width = 0;
    int height = 0;
    std::string model; ///< names the models and their versions; empty for teeth from elsewhere
    Caution caution = Caution::None;
    std::vector<Tooth> teeth;

    bool operator==(const Analysis&) const = default;
};

/// What a report, a data set or a drawing says of one tooth.
struct ToothLabel {
    int tooth = 0; ///< FDI
    std::string condition;
    std::string evidence; ///< the sentence that it came from, if any

    bool operator==(const ToothLabel&) const = default;
};

} // namespace pantomo
