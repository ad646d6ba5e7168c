#pragma once

#include "core/base/files.h"

#include <functional>
#include <vector>

namespace pantomo::test {

/// Writes mutations of the samples to `file` and calls `read` on each. It must return, or throw Error, within seconds.
/// There are 300 rounds of a fixed seed; PANTOMO_FUZZ_SECONDS and PANTOMO_FUZZ_SEED ask for others. After a crash the
/// file still holds the input.
void fuzz(const Path& file, const std::vector<std::string>& samples, const std::function<void()>& read);

} // namespace pantomo::test
