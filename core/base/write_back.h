#pragma once

#include "core/base/files.h"

namespace pantomo {

/// Starts to write `file` to disk and returns at once, so that a later flushToDisk() has less to wait for.
void startFlush(const Path& file);

} // namespace pantomo
