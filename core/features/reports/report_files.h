#pragma once

#include "core/base/files.h"
#include "core/base/import_summary.h"
#include "core/base/progress.h"

#include <vector>

namespace pantomo::reports {

/// The limit for one table, and for the text of all reports that are read in one batch.
inline constexpr std::uintmax_t maxReportTableSize = 100 * mebibyte;
inline constexpr std::size_t maxReportCount = 1'000'000;

struct ReportText {
    /// The file's name, or what the table calls the row. It pairs the report with a radiograph.
    std::string name;
    std::string text;
    bool isTableRow = false;
};

/// Space-separated patterns for a file dialog's filter.
std::string getReportFilePatterns();

/// Reads one document, or a table in which the rows of one name are the items of one report. Counts the rows and
/// sheets that it skips in `summary`. Throws Error with the file name and the cause.
std::vector<ReportText> readReports(const Path& file, ImportSummary& summary);
std::vector<ReportText> readReports(const Path& file);

struct ReportFile {
    Path path;
    std::vector<ReportText> reports;
};

/// Reads the given files, and the documents under the given directories. Counts every file that it skips or cannot
/// read in `summary`.
std::vector<ReportFile> readReportFiles(const std::vector<Path>& paths, ImportSummary& summary,
                                        const Progress& progress);

/// The rows of a table with the columns "report" and "radiograph", as pairs of names. Counts the rows that lack one
/// of the two in `summary`.
std::vector<std::pair<std::string, std::string>> readPairTable(const Path& file, ImportSummary& summary);
std::vector<std::pair<std::string, std::string>> readPairTable(const Path& file);

} // namespace pantomo::reports
