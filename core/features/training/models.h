#pragma once

#include "core/base/files.h"
#include "core/domain/condition.h"
#include "core/formats/documents/table.h"
#include "core/formats/models/model_manifest.h"

namespace pantomo::training {

struct ModelEntry {
    std::string name;
    Path file;
    ModelManifest manifest;
    bool active = false;
    std::vector<std::string> answeredConditions; ///< those for which it is the active model

    bool isSegmenter() const { return manifest.kind == ModelKind::Segmenter; }
    /// What it is and what it learnt from, in a few words.
    std::string description() const;
};

/// The shipped models, those of the project's finished runs, and those from elsewhere that are or were active.
std::vector<ModelEntry> modelsOf(const Path& project);

/// One row for each condition, with the model that answers for it.
ResultTable listActiveModels(const std::vector<ModelEntry>& models, const std::vector<Condition>& conditions);

/// Each condition's MCC and the segmenters' Dice, with a column for each model that has any.
ResultTable compareModels(const std::vector<ModelEntry>& models, const std::vector<Condition>& conditions);

} // namespace pantomo::training
