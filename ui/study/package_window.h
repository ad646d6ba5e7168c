#pragma once

#include "core/base/files.h"

class QWidget;

namespace pantomo {

bool isReaderPackage(const Path& file);

/// Shows the reading screen on a reader package, in a window of its own that deletes itself. Throws Error.
QWidget* openReaderPackage(const Path& file);

} // namespace pantomo
