#pragma once

#include "core/base/qt/worker_client.h"
#include "core/domain/analysis.h"
#include "core/domain/model_info.h"

namespace pantomo {

struct ModelSelection;

/// Runs the models in a pantomo-engine child process, so that the caller need not load LibTorch and outlives a crash
/// in it. The child starts at the first call, and again after a crash. Calls block; use one object from one thread.
class Engine {
public:
    /// It uses that project's active models, or with no project the shipped ones.
    explicit Engine(Path project = {}) : project_(std::move(project)), worker_("pantomo-engine", {"serve"}) {}

    void setProject(Path project) { project_ = std::move(project); }

    /// Throws Error with the cause.
    Analysis analyse(const Path& image);
    ModelInfo model();
    /// Throws Error if these models cannot be loaded.
    void check(const ModelSelection& models);

private:
    nlohmann::json sendRequest(const ModelSelection& models, const Path& image);

    Path project_;
    WorkerClient worker_;
};

} // namespace pantomo
