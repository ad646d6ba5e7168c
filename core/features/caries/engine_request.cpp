#include "core/features/caries/engine_request.h"

#include "core/base/qt/worker_client.h"

#include <nlohmann/json.hpp>

namespace pantomo::caries {

nlohmann::json sendEngineRequest(const Request& request, const Reporter& reporter) {
    WorkerClient engine("pantomo-engine", {"caries"});
    engine.write(encode(request));
    engine.closeInput();
    return engine.waitForResult({.onStage = reporter.stage, .onFailure = reporter.failed});
}

} // namespace pantomo::caries
