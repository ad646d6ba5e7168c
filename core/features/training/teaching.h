#pragma once

#include "core/base/progress.h"
#include "core/project/storage/project.h"

namespace pantomo::training {

/// Trains a classifier for one condition from the project's labelled teeth, on top of the shipped classifier's
/// features, and activates it for that condition. Patients of the validation and test splits are left out. Returns a
/// summary with the cross-validated metrics. Throws Error if there are too few labels.
std::string teachCondition(Project& project, const std::string& condition, const Progress& progress);

} // namespace pantomo::training
