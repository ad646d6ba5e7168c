#pragma once

#include "core/ml/classical/request.h"
#include <nlohmann/json.hpp>

namespace pantomo::caries {

/// Has a pantomo-engine do the work, and returns its result. A Progress that throws ends that process.
nlohmann::json sendEngineRequest(const Request& request, const Reporter& reporter);

} // namespace pantomo::caries
