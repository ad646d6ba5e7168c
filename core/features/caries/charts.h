#pragma once

#include "core/features/caries/summary.h"
#include "core/formats/documents/chart.h"

/// The numbers are those of the caries paper's figures.
namespace pantomo::caries::charts {

/// Figure 5: each network's accuracy with and without texture.
Chart fusion(const Summary& summary);
/// Figure 6: first the methods' mean ROC curves together, then each classifier's folds with their mean.
std::vector<Chart> curves(const Summary& summary);

/// All that have something to show.
std::vector<Chart> all(const Summary& summary);

} // namespace pantomo::caries::charts
