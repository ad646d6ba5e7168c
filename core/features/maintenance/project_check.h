#pragma once

#include "core/base/progress.h"
#include "core/project/storage/project.h"

namespace pantomo {

struct ProjectCheck {
    std::size_t radiographs = 0;
    std::size_t studies = 0;
    /// Each names the thing, the cause and what to do. The project is sound if there is none.
    std::vector<std::string> problems;

    std::string summary() const;
};

/// Reads everything: the database's pages and references, each layer and study, the models' manifests, and each image,
/// whose pixels must be those that were imported. It changes nothing.
ProjectCheck checkProject(Project& project, const Progress& progress = noProgress);

} // namespace pantomo
