#include "core/formats/documents/figures_process.h"

#include "core/base/qt/worker_client.h"

#include <nlohmann/json.hpp>

namespace pantomo {

void drawFigures(const Path& exported, const Progress& progress) {
    WorkerClient figures("pantomo-figures", {toUtf8(std::filesystem::absolute(exported))});
    figures.start();
    figures.waitForResult({.onProgress = progress});
}

} // namespace pantomo
