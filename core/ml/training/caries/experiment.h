#pragma once

#include "core/ml/classical/evaluation.h"
#include "core/ml/classical/request.h"

/// The tasks of a Request. Each throws Error, before any long work, if the teeth or the settings cannot be used.
namespace pantomo::caries {

Evaluation evaluate(const Request& request, const Reporter& reporter = {});

/// Chooses and fits on all the teeth as evaluate() does on a training fold, and writes request.predictor. Returns
/// what was chosen, and the caveats, for the user.
std::string fitPredictor(const Request& request, const Reporter& reporter = {});

/// Tests request.predictor on the teeth.
Evaluation scorePredictor(const Request& request, const Reporter& reporter = {});

} // namespace pantomo::caries
