#pragma once

#include "core/project/storage/project.h"

#include <condition_variable>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace pantomo {

/// Runs jobs from many threads on one database connection, with group commit: the writes that arrive during one disk
/// flush share the next transaction.
class BatchExecutor {
public:
    enum class Access { Read, Write };

    /// `onRollback` runs on the executor's thread after a failed commit, to invalidate what the jobs have cached.
    BatchExecutor(Project& project, std::function<void()> onRollback);

    /// Returns when `job` has run and its writes are on disk. Rethrows the job's exception, after rolling back only
    /// that job's writes, or the exception of the commit.
    void execute(Access access, const std::function<void()>& job);

private:
    struct Job {
        Access access;
        const std::function<void()>* function;
        std::exception_ptr error;
        std::promise<void> completion;
    };

    void processJobs(const std::stop_token& stopToken);
    void runBatch(std::vector<Job>& batch);

    Project& project_;
    std::function<void()> onRollback_;
    std::mutex mutex_;
    std::condition_variable_any condition_;
    std::vector<Job> queue_;
    std::jthread thread_;
};

} // namespace pantomo
