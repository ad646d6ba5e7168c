#pragma once

#include "core/base/progress.h"
#include "core/project/storage/project.h"

namespace pantomo::training {

enum class Which {
    WithoutTeeth,
    Outdated, ///< the active models have not analysed them
};

/// Adds a layer from the active models to each such radiograph, and returns how many got one.
int analyseRadiographs(Project& project, Which which, const Progress& progress, const Failed& failed);

} // namespace pantomo::training
