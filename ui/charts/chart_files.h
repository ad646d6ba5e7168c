#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

#include <map>
#include <vector>

class QWidget;

namespace pantomo {

struct Chart;

/// On white and without its caption, for a paper. The extension chooses PDF, SVG or PNG (300 dpi). Writes directly to
/// `file`, which should be a staging path. GUI thread only, as charts are widgets.
void saveChart(const Chart& chart, const Path& file);
/// Asks for the file first, and writes the caption beside it. The chart is a copy, since the original may be replaced
/// while the dialog is open.
void askAndSaveChart(Chart chart, QWidget* parent);

/// Writes each chart in all three formats, and its caption, to charts/ in `outputDirectory`. Returns the SVGs by the
/// charts' ids. Each chart is laid out once on the GUI thread and then rendered on all cores.
std::map<std::string, std::string> writeCharts(const std::vector<Chart>& all, const Path& outputDirectory,
                                               const Progress& progress);

} // namespace pantomo
