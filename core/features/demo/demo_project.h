#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

namespace pantomo::demo {

/// The demo draws these seeds. Training keeps to seeds from 1000 on, so the models have never seen them.
inline constexpr std::uint64_t firstSeed = 1;
inline constexpr std::size_t radiographCount = 14;

/// Makes the demo project in a new or empty folder: drawn radiographs, the real models' predictions on them, the drawn
/// truth as imported labels, synthetic reports, and a study with simulated readers. The folder gets all of it or, after
/// a failure or Cancelled, nothing. It blocks for some seconds; any thread may call it.
void buildProject(const Path& folder, const Progress& progress);

} // namespace pantomo::demo
