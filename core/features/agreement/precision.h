#pragma once

#include "core/features/study/sampling.h"
#include "core/formats/documents/table.h"
#include "core/stats/power.h"
#include "core/stats/simulation.h"

/// How wide the intervals of a planned study will be.
namespace pantomo {

/// The imagined study that has the size of a real selection.
SimulatedDesign designLike(const Selection& selection, const std::vector<Rater>& people);

ResultTable precisionTable(const SimulatedDesign& design, const ExpectedPrecision& precision);

enum class ComparisonKind { Arms, ModelAndReaders, Models, Groups };

/// Sets the two cohorts of a simulated comparison.
void setComparisonKind(PrimaryComparison& primary, ComparisonKind kind);

/// The power of `design` in a row for each combination of `readerCounts` and `caseCounts`, each from
/// `studyCount` simulated studies. `plan` must have a primary comparison.
ResultTable makePowerTable(MrmcDesign design, const AnalysisPlan& plan, const std::vector<int>& readerCounts,
                           const std::vector<int>& caseCounts, int studyCount, const Progress& progress = noProgress);

} // namespace pantomo
