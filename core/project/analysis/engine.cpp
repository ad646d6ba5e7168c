#include "core/project/analysis/engine.h"

#include "core/formats/models/engine_messages.h"
#include "core/project/analysis/active_models.h"

namespace pantomo {

Analysis Engine::analyse(const Path& image) {
    return engine::decodeAnalysis(sendRequest(ActiveModels(project_).getSelection(), image));
}

ModelInfo Engine::model() {
    return engine::decodeModelInfo(sendRequest(ActiveModels(project_).getSelection(), {}));
}

void Engine::check(const ModelSelection& models) {
    sendRequest(models, {});
}

nlohmann::json Engine::sendRequest(const ModelSelection& models, const Path& image) {
    constexpr std::chrono::seconds timeout(300);
    worker_.write(engine::encodeRequest({models, image}) + '\n');
    return worker_.waitForResult({}, timeout);
}

} // namespace pantomo
