#pragma once

#include "core/features/agreement/case_query.h"
#include "core/features/agreement/results.h"
#include "core/formats/documents/chart.h"

/// Where a chart has a number here, it is that of the conditions paper's figure.
namespace pantomo::charts {

Chart readers(const Results& results, Standard standard);
Chart differences(const Results& results, Standard standard);
/// One row for each cohort, with a mark for each reader, so that it stays legible with any number of readers.
Chart makeCohortChart(const Results& results, Standard standard);
/// The primary comparison by condition if it uses Obuchowski and Rockette's method, and otherwise differences().
Chart makePrimaryChart(const Results& results, Standard standard);
Chart makeCaseFlowChart(const Results& results);
/// Figure 11.
Chart conditions(const Results& results, Standard standard);
Chart kappa(const Results& results);
Chart pairs(const Results& results);

enum class Predictor { Frequency, Kappa, Both };
/// Figures 10 and 12. The fit on both is drawn as observed against fitted.
Chart trend(const Results& results, Predictor predictor);
/// The readers are points. The curves need Results::runChecks().
Chart roc(const Results& results, std::size_t condition);

/// For a report: all that have something to show.
std::vector<Chart> all(const Results& results);

} // namespace pantomo::charts
