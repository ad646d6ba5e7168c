#pragma once

#include "core/features/pacs/inbox.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace pantomo {

/// Runs a project's receiver, inbox import, watched directory and send queue in the background, from construction to
/// destruction. The callbacks run on its threads.
class PacsService {
public:
    struct Callbacks {
        std::function<void(const ImportedRadiograph&)> onImported;
        /// A text that has been reported is not repeated within ten minutes.
        Failed onError;
        /// Runs once, when the receiver listens or is off (true), or has failed to start (false).
        std::function<void(bool)> onStarted;
    };

    PacsService(Path projectDirectory, PacsSettings settings, Callbacks callbacks);

    /// Imports the inbox and checks the send queue now instead of within the next second.
    void wake();

private:
    void runImports(const std::stop_token& stop);
    /// Calls `step` every second and after each wake(), until `stop` is requested.
    void repeatStep(const std::stop_token& stop, const std::function<void(Project&)>& step);
    void reportError(const std::string& text);

    Path projectDirectory_;
    PacsSettings settings_;
    Callbacks callbacks_;
    std::mutex mutex_;
    std::condition_variable_any wakeSignal_;
    std::size_t wakeCount_ = 0;
    std::map<std::string, std::chrono::steady_clock::time_point> reportedErrors_;
    std::jthread importer_;
    std::jthread sender_;
};

} // namespace pantomo
