#include "core/features/study/web/batch_executor.h"

#include "core/base/message.h"

#include <algorithm>

namespace pantomo {

BatchExecutor::BatchExecutor(Project& project, std::function<void()> onRollback)
    : project_(project), onRollback_(std::move(onRollback)),
      thread_([this](const std::stop_token& stopToken) { processJobs(stopToken); }) {}

void BatchExecutor::execute(Access access, const std::function<void()>& job) {
    std::future<void> completion;
    {
        const std::scoped_lock lock(mutex_);
        queue_.push_back({access, &job, {}, {}});
        completion = queue_.back().completion.get_future();
    }
    condition_.notify_one();
    completion.get();
}

void BatchExecutor::processJobs(const std::stop_token& stopToken) {
    while (true) {
        std::vector<Job> batch;
        {
            std::unique_lock lock(mutex_);
            if (!condition_.wait(lock, stopToken, [this] { return !queue_.empty(); }))
                return;
            batch.swap(queue_);
        }
        try {
            runBatch(batch);
        } catch (const std::exception&) {
            onRollback_();
            for (Job& job : batch)
                job.error = std::current_exception();
        }
        for (Job& job : batch)
            job.error ? job.completion.set_exception(job.error) : job.completion.set_value();
    }
}

void BatchExecutor::runBatch(std::vector<Job>& batch) {
    Database& database = project_.database();
    std::optional<Transaction> transaction;
    if (std::ranges::contains(batch, Access::Write, &Job::access))
        transaction.emplace(database);
    for (Job& job : batch) {
        try {
            std::optional<Transaction> savepoint;
            if (job.access == Access::Write)
                savepoint.emplace(database);
            (*job.function)();
            if (savepoint)
                savepoint->commit();
        } catch (const std::exception&) {
            // After a full disk or an I/O error, SQLite has rolled back the earlier jobs too.
            if (transaction && !database.inTransaction())
                throw;
            job.error = std::current_exception();
        }
    }
    if (transaction)
        transaction->commit();
}

} // namespace pantomo
