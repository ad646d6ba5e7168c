#pragma once

#include "core/base/progress.h"
#include "core/project/storage/project.h"

namespace pantomo::demo {

/// Adds a study of the project's teeth that simulated experts and students have answered, from the imported labels and
/// seeded errors. One expert's place is left free for the user.
void addSimulatedStudy(Project& project, const Progress& progress);

} // namespace pantomo::demo
