#pragma once

#include "core/base/files.h"

#include <QStringList>

namespace pantomo::test {

/// Writes so many different images of noise into a new folder.
void writeImages(const Path& folder, int count);

/// Kills the engines that a process has started, and says how many there were. It needs Linux's /proc.
int killEnginesOf(qint64 process);

} // namespace pantomo::test
