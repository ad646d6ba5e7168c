#pragma once

#include "core/formats/models/model_manifest.h"

namespace pantomo {

/// One model, with the conditions for which it answers.
struct ConditionSource {
    Path file;
    std::vector<std::string> conditions;

    bool operator==(const ConditionSource&) const = default;
};

/// The models of one analysis. Each condition belongs to exactly one source.
struct ModelSelection {
    Path segmenter;
    std::vector<ConditionSource> sources;

    /// Appends a classifier or a caries predictor for those of its conditions that no earlier source has, limited to
    /// `allowed` unless that is empty. A model that is left with none is not added. Throws Error for any other file.
    void addSource(const Path& file, const std::vector<std::string>& allowed = {});

    bool operator==(const ModelSelection&) const = default;
};

/// `kind` is Segmenter or Classifier.
Path getShippedModel(ModelKind kind);

} // namespace pantomo
