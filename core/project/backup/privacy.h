#pragma once

#include "core/base/files.h"

namespace pantomo {

/// Those who may not read `original` may not read `copy` either.
void keepAsPrivate(const Path& copy, const Path& original);

} // namespace pantomo
