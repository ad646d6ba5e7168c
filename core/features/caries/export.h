#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/features/caries/summary.h"
#include "core/formats/documents/report_page.h"

namespace pantomo::caries {

/// Writes caries.json, each table as CSV and predictions.csv, and has pantomo-figures add the charts and the report.
/// Nothing in the export names a patient or a tooth's file.
void exportSummary(const Summary& summary, const Path& folder, const Progress& progress = noProgress);

/// Throws Error unless an export can go there without replacing anything but an earlier one. It makes the folder.
void prepareExport(const Path& folder);

std::string reportHtml(const Summary& summary, const ChartImages& images);

} // namespace pantomo::caries
