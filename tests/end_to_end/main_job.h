#pragma once

#include "core/base/files.h"

namespace pantomo::test {

/// Takes one radiograph with a finding through the real window, by dropping, keys and the study wizard:
/// open, analyse, review, label, and live figures in a second window. A failure fails the running test.
void runMainJob(const Path& radiograph);

} // namespace pantomo::test
