#pragma once

#include "core/base/files.h"
#include "core/features/agreement/results.h"

/// Nothing in an export names a patient or a source file.
namespace pantomo {

/// Writes the ratings, the protocol, figures.json, every table as CSV and in results.xlsx, the tables for iMRMC and
/// MRMCaov, the charts and the report. `results` must have been computed and checked.
void exportTable(Results results, const Path& outputDirectory, const Progress& progress = noProgress);

/// Computes the results, and adds cases.csv (why each case was chosen) and times.csv (how long each answer took).
void exportStudy(Study& study, const Path& outputDirectory, const Progress& progress = noProgress);

} // namespace pantomo
