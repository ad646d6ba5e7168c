#pragma once

#include "core/base/progress.h"
#include "core/project/storage/project.h"

namespace pantomo::reports {

/// Writes what `train classifier --predicted teeth.json --tooth-labels labels.csv` needs to learn from the reports:
/// the teeth of every analysed radiograph with report labels, and a row of labels for each tooth. The files refer to
/// the project's own images and hold no name or sentence. Radiographs of the validation and test splits are left out,
/// and so are conditions that no report mentions. Returns a sentence on what was written; throws Error if that is
/// nothing.
std::string writeTrainingSet(Project& project, const Path& directory, const Progress& progress);

} // namespace pantomo::reports
