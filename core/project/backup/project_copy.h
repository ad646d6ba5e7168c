#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

namespace pantomo {

/// Copies a project that nobody has open to a new folder in `parent`, and returns that. A copy that fails or is
/// cancelled leaves nothing behind.
Path copyProject(const Path& folder, const Path& parent, const Progress& progress = noProgress);

} // namespace pantomo
