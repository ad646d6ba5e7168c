#pragma once

#include "core/base/files.h"

namespace pantomo {

const char* version();

/// One of Pantomo's programs, such as "pantomo-engine". They all lie in one folder.
Path programPath(std::string_view name);

/// A file or folder of the source tree's resources/, where it is installed.
Path resourcePath(std::string_view relative);

} // namespace pantomo
