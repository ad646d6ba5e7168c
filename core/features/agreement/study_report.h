#pragma once

#include "core/features/agreement/results.h"
#include "core/formats/documents/report_page.h"

namespace pantomo {

/// One HTML page that needs no other file: the outcome, the methods, every table, the given charts and the log.
std::string reportHtml(const Results& results, const ChartImages& images);

} // namespace pantomo
