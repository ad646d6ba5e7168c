#pragma once

#include "core/features/training/run.h"

#include <QLockFile>
#include <QObject>
#include <atomic>
#include <thread>

namespace pantomo::training {

/// Trains one run at a time in a pantomo-trainer child process. Destroying it stops the run at a checkpoint.
class RunProcess : public QObject {
    Q_OBJECT

public:
    explicit RunProcess(QObject* parent = nullptr) : QObject(parent) {}
    ~RunProcess() override;

    /// Starts or continues it. Throws Error if another window trains it.
    void start(const Run& run);
    /// Returns at once; ended() follows when the checkpoint is written.
    void stop() { thread_.request_stop(); }
    /// The folder of the run under way; empty if there is none.
    const Path& running() const { return running_; }
    bool isStopping() const { return !running_.empty() && thread_.get_stop_token().stop_requested(); }

    /// Deletes a run's folder. Throws Error if any window trains it.
    static void discard(const Run& run);

signals:
    /// The cause is empty if it finished or was stopped.
    void ended(const QString& failure);

private:
    /// Runs on `thread_`. Returns the cause of a failure, or an empty string.
    std::string train(const std::stop_token& stop, const std::vector<std::string>& arguments) const;

    std::unique_ptr<QLockFile> lock_;
    Path running_;
    std::atomic<std::chrono::steady_clock::time_point> killTime_ = std::chrono::steady_clock::time_point::max();
    std::jthread thread_;
};

} // namespace pantomo::training
