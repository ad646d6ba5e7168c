#pragma once

#include "core/base/progress.h"
#include "core/formats/models/model_selection.h"

namespace pantomo::ml {

struct BatchJob {
    std::vector<Path> paths; ///< radiographs, or directories of them
    Path output;             ///< the COCO file
    Path segmenter = getShippedModel(ModelKind::Segmenter);
    Path classifier = getShippedModel(ModelKind::Classifier); ///< empty to find only the teeth
    Path cariesPredictor;
    bool omitsFileNames = false;
    int rank = 0; ///< this process's index among those that share the job
    int rankCount = 1;
    int localRankCount = 1; ///< the processes that share this machine's cores
};

/// Analyses this rank's share of the radiographs that an earlier, interrupted run has not. The last rank to finish
/// writes the COCO file, and calls `onCaution` and `onError` for the radiographs of all ranks.
void analyseBatch(const BatchJob& job, const Progress& progress, const Failed& onCaution, const Failed& onError);

} // namespace pantomo::ml
