#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

namespace pantomo {

/// Has pantomo-figures add the charts and the report to a study's export folder, or beside a caries.json.
void drawFigures(const Path& exported, const Progress& progress);

} // namespace pantomo
