#pragma once

#include "core/ml/training/run_options.h"

#include <vector>

namespace pantomo::ml {

/// Where a data set's teeth come from, which decides how far they are trusted. A recipe gives each origin's share of
/// the batches.
enum class Origin { Labelled, Predicted, Synthetic };

struct DataSet {
    Origin origin = Origin::Labelled;
    Path teeth; ///< COCO
};

struct TrainingJob : RunOptions {
    Path recipe; ///< a file, or the name of a shipped one
    std::vector<DataSet> data;
    std::vector<Path> toothLabels; ///< tables for the classifier; see FindingReader
    std::vector<Path> coverage;    ///< the same
    std::string start;             ///< as pretrainedWeights() takes it; empty to start from nothing
    Path output;
    int steps = 0; ///< 0 takes the recipe's
};

/// Each resumes from the output's ".checkpoint" file if there is one.
void trainSegmenter(const TrainingJob& job);
void trainClassifier(const TrainingJob& job);

} // namespace pantomo::ml
