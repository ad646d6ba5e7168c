#pragma once

#include "core/base/progress.h"
#include "core/project/storage/project.h"

namespace pantomo {

inline constexpr std::string_view backupExtension = ".pantomo-backup";

/// Writes the whole project but its training runs to one ZIP file, while others go on working in it. It replaces only
/// an earlier backup, only once the new one is complete, and not if the project has lost an image that it holds.
/// `failed` hears of each radiograph whose image is missing; the rest is still saved. Returns a summary for the user.
std::string backUpProject(Project& project, const Path& file, const Progress& progress, const Failed& failed);

/// Makes a project from a backup, in a new or empty folder. If that fails or is cancelled, nothing is left behind.
void restoreProject(const Path& file, const Path& folder, const Progress& progress = noProgress);

} // namespace pantomo
