#pragma once

#include "core/project/import/labels/shape_linking.h"
#include "core/project/storage/case_store.h"

/// Stores one image's linked shapes as layers. Call these inside a transaction. They return the new layers whose tooth
/// numbers come from the file, and drop the numbering doubts of the layers that those supersede.
namespace pantomo {

struct PredictionLayerOptions {
    std::string model;
    std::set<std::string> complete; ///< teeth without a detection of these conditions get the probability 0
    double threshold = 0.5;
    Caution caution = Caution::None;
};

std::vector<Id> savePredictionLayer(Project& project, const RadiographRecord& record, const LinkedShapes& linked,
                                    const PredictionLayerOptions& options);

struct LabelLayerOptions {
    std::string source;
    std::set<std::string> assessed; ///< earlier imports of these conditions are superseded; others are carried over
    std::set<std::string> complete; ///< teeth without a label are free of these conditions
    bool onlyDiseasedTeeth = false;
};

std::vector<Id> saveLabelLayers(Project& project, const RadiographRecord& record, const LinkedShapes& linked,
                                const LabelLayerOptions& options);

} // namespace pantomo
