#pragma once

#include "core/base/files.h"
#include "core/features/caries/summary.h"

namespace pantomo::caries {

/// Its name in an export and in a project.
inline constexpr const char* summaryFile = "caries.json";

/// Every figure, and under "record" the Evaluation that they come from.
std::string summaryJson(const Summary& summary);

/// Computes the figures again from the record. Throws Error with the file's name and the cause.
Summary readSummary(const Path& file, const Progress& progress = noProgress);
/// Whether summaryJson() wrote it. The name is also a natural one for labels.
bool isSummaryFile(const Path& file);

} // namespace pantomo::caries
