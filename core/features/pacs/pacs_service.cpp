#include "core/features/pacs/pacs_service.h"

#include "core/base/draft.h"
#include "core/features/pacs/send_queue.h"

namespace pantomo {

PacsService::PacsService(Path projectDirectory, PacsSettings settings, Callbacks callbacks)
    : projectDirectory_(std::move(projectDirectory)), settings_(std::move(settings)), callbacks_(std::move(callbacks)),
      importer_([this](const std::stop_token& stop) { runImports(stop); }),
      sender_([this](const std::stop_token& stop) {
          repeatStep(stop, [&](Project& project) {
              SendQueue(project).sendDueEntries(settings_, std::bind_front(&PacsService::reportError, this), stop);
          });
      }) {}

void PacsService::wake() {
    const std::scoped_lock lock(mutex_);
    ++wakeCount_;
    wakeSignal_.notify_all();
}

void PacsService::runImports(const std::stop_token& stop) {
    using Clock = std::chrono::steady_clock;
    std::optional<DicomReceiver> receiver;
    try {
        Draft::removeAbandoned(projectDirectory_ / "inbox");
        if (settings_.receiver.port != 0)
            receiver.emplace(
                settings_.local, settings_.receiver, settings_.peers,
                getInboxDirectory(Project::open(projectDirectory_)), [this] { wake(); },
                std::bind_front(&PacsService::reportError, this));
    } catch (const std::exception& error) {
        reportError(error.what());
    }
    if (callbacks_.onStarted)
        callbacks_.onStarted(receiver || settings_.receiver.port == 0);
    const Progress checkStop = [&](std::size_t, std::size_t) {
        if (stop.stop_requested())
            throw Cancelled();
    };
    const ImportCallbacks callbacks{.onImported = callbacks_.onImported,
                                    .onError = [this](const Path&, const std::string& text) { reportError(text); }};
    DirectoryWatcher watcher(settings_.watchedDirectory);
    Clock::time_point nextScan;
    repeatStep(stop, [&](Project& project) {
        importInbox(project, checkStop, callbacks);
        if (const Clock::time_point start = Clock::now(); !settings_.watchedDirectory.empty() && start >= nextScan) {
            watcher.importNewFiles(project, checkStop, callbacks);
            // A large directory is scanned less often.
            nextScan =
                Clock::now() + std::clamp<Clock::duration>(5 * (Clock::now() - start), std::chrono::milliseconds(900),
                                                           std::chrono::seconds(10));
        }
    });
}

void PacsService::repeatStep(const std::stop_token& stop, const std::function<void(Project&)>& step) {
    std::optional<Project> project;
    for (std::size_t seenWakeCount = 0; !stop.stop_requested();) {
        try {
            if (!project)
                project = Project::open(projectDirectory_);
            step(*project);
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& error) {
            reportError(error.what());
        }
        std::unique_lock lock(mutex_);
        wakeSignal_.wait_for(lock, stop, std::chrono::seconds(1), [&] { return wakeCount_ != seenWakeCount; });
        seenWakeCount = wakeCount_;
    }
}

void PacsService::reportError(const std::string& text) {
    constexpr std::size_t maxDistinctCount = 100;
    const auto now = std::chrono::steady_clock::now();
    std::unique_lock lock(mutex_);
    std::erase_if(reportedErrors_, [&](const auto& entry) { return now - entry.second > std::chrono::minutes(10); });
    if (reportedErrors_.size() >= maxDistinctCount)
        reportedErrors_.erase(reportedErrors_.begin());
    const bool isNew = reportedErrors_.emplace(text, now).second;
    lock.unlock();
    if (isNew)
        callbacks_.onError(text);
}

} // namespace pantomo
