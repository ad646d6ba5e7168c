#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"
#include <vector>

namespace pantomo {

/// Whether `file` has the content or the extension of an image. The extension counts so that damage is reported.
bool isRadiographCandidate(const Path& file);

/// The given files as they are, the images that a DICOMDIR lists, and the images in the given folders and their
/// subfolders, sorted. With `failed`, one path that cannot be listed does not stop the others.
std::vector<Path> findRadiographs(const std::vector<Path>& filesAndFolders, const Failed& failed = {});

/// The same, but throws Error if there are none.
std::vector<Path> requireRadiographs(const std::vector<Path>& filesAndFolders, const Failed& failed);

} // namespace pantomo
