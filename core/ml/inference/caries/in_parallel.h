#pragma once

#include "core/base/progress.h"

namespace pantomo::caries {

/// As many as LibTorch would use.
int threadCount();

/// Calls work(0) to work(count - 1) on threadCount() threads, while LibTorch and OpenCV keep to one thread each. Whole
/// tasks share the cores better than parts of one operation do. `progress` runs on the calling thread. The first
/// exception stops the rest and is thrown here.
void inParallel(std::size_t count, const std::function<void(std::size_t)>& work, const Progress& progress = noProgress);

} // namespace pantomo::caries
