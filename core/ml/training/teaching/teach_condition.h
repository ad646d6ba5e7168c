#pragma once

#include "core/base/progress.h"
#include "core/formats/models/teaching_request.h"

namespace pantomo::ml {

/// Fits the last layers of the base classifier to one new condition, and writes the result as a classifier of its own.
/// Its calibration and metrics come from five-fold cross-validation by patient.
void teachCondition(const engine::TeachingRequest& request, const Progress& progress);

} // namespace pantomo::ml
