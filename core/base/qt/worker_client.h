#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

#include <chrono>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <vector>

class QProcess;

namespace pantomo {

/// Runs one of Pantomo's programs as a child process and reads its events (see worker_events.h). The process is killed
/// with the object. Calls block; use one object from one thread.
class WorkerClient {
public:
    /// They run on the calling thread. If one throws, the worker is killed and the exception propagates.
    struct Handlers {
        /// Also called about ten times a second with the last counts, so that it can throw Cancelled.
        Progress onProgress = noProgress;
        /// Returns the replacement for `onProgress`.
        std::function<Progress(const std::string& title)> onStage;
        Failed onFailure;
        std::function<void(const std::string& text)> onLog;
    };

    /// `program` is a name for programPath().
    WorkerClient(std::string_view program, std::vector<std::string> arguments);
    ~WorkerClient();

    /// Starts the process unless it runs. Throws Error if it cannot be started.
    void start();
    /// Starts the process if need be, and writes to its standard input.
    void write(std::string_view bytes);
    void closeInput();
    /// Sends SIGTERM, so that the worker can stop at a checkpoint.
    void terminate();

    /// Returns the value of the next result event, or null if the worker exits with status 0 without one. Throws Error
    /// for an error event, a crash or `timeout` without any event, and Cancelled for a cancelled event.
    nlohmann::json waitForResult(Handlers handlers, std::optional<std::chrono::seconds> timeout = {});

private:
    nlohmann::json readEvents(Handlers& handlers, std::optional<std::chrono::seconds> timeout);
    void kill();

    Path program_;
    std::vector<std::string> arguments_;
    std::unique_ptr<QProcess> process_;
    bool terminated_ = false;
};

} // namespace pantomo
