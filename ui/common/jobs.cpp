#include "ui/common/jobs.h"

#include <QFutureWatcher>
#include <QPointer>
#include <QPromise>
#include <algorithm>
#include <memory>
#include <optional>
#include <ranges>
#include <utility>

namespace pantomo {

/// The outcome is kept beside the future, as a cancelled QPromise drops its result, and work that completes in spite of
/// a late cancellation must still be reported.
class Jobs::Job : public QFutureWatcher<void> {
public:
    struct Outcome {
        bool succeeded = false;
        std::optional<QString> failure;
    };

    Job(Options jobOptions, QObject* parent)
        : QFutureWatcher(parent), options(std::move(jobOptions)), owner(options.owner) {}

    bool matches(const QObject* otherOwner, const QString& key) const {
        return !superseded && owner == otherOwner && (key.isEmpty() || options.key == key);
    }

    Options options;
    QPointer<QObject> owner;
    bool superseded = false;
    std::shared_ptr<Outcome> outcome = std::make_shared<Outcome>();
};

Jobs::Jobs(QObject* parent) : QObject(parent) {
    constexpr int maxThreadCount = 12;
    pool_.setMaxThreadCount(maxThreadCount);
}

Jobs::~Jobs() {
    cancelAll();
    pool_.waitForDone();
}

void Jobs::start(const QString& title, Work work, QObject* owner, std::function<void()> onSuccess, Kind kind) {
    start({.title = title, .owner = owner, .kind = kind, .onSuccess = std::move(onSuccess)}, std::move(work));
}

void Jobs::start(Options options, Work work) {
    for (Job* earlier : std::as_const(jobs_)) {
        if (!options.key.isEmpty() && earlier->matches(options.owner, options.key)) {
            earlier->superseded = true;
            earlier->cancel();
        }
    }
    auto* job = new Job(std::move(options), this);
    jobs_.append(job);
    connect(job, &Job::progressValueChanged, this, &Jobs::emitProgress);
    connect(job, &Job::finished, this, [this, job] { finish(job); });

    const auto promise = std::make_shared<QPromise<void>>();
    promise->start();
    job->setFuture(promise->future());
    pool_.start([promise, work = std::move(work), outcome = job->outcome] {
        const auto reportProgress = [&promise](std::size_t done, std::size_t total) {
            if (promise->isCanceled())
                throw Cancelled();
            const QFuture<void> future = promise->future();
            if (std::cmp_not_equal(total, future.progressMaximum()) || std::cmp_less(done, future.progressValue()))
                promise->setProgressRange(0, static_cast<int>(total)); // a new stage, which resets the value
            promise->setProgressValue(static_cast<int>(done));
        };
        try {
            reportProgress(0, 0);
            work(reportProgress);
            outcome->succeeded = true;
        } catch (const Cancelled&) {
            outcome->succeeded = false;
        } catch (const std::bad_alloc&) {
            outcome->failure = tr("There is not enough memory.");
        } catch (const std::exception& error) {
            outcome->failure = QString::fromUtf8(error.what());
        }
        promise->finish();
    });
    emitProgress();
}

void Jobs::finish(Job* job) {
    jobs_.removeOne(job);
    const QScopedPointer<Job, QScopedPointerDeleteLater> finished(job);
    emitProgress();
    if (job->superseded)
        return;
    const auto invoke = [this, job](const auto& callback, const auto&... arguments) {
        try {
            if (job->owner && callback)
                callback(arguments...);
        } catch (const std::exception& error) {
            emit failed(QString::fromUtf8(error.what()));
        }
    };
    if (job->outcome->succeeded)
        invoke(job->options.onSuccess);
    else if (job->outcome->failure && job->owner && job->options.onFailure)
        invoke(job->options.onFailure, *job->outcome->failure);
    else if (job->outcome->failure)
        emit failed(*job->outcome->failure);
    invoke(job->options.onFinished);
}

bool Jobs::isRunning(const QObject* owner, const QString& key) const {
    return std::ranges::any_of(jobs_, [&](const Job* job) { return job->matches(owner, key); });
}

bool Jobs::hasWork() const {
    return std::ranges::any_of(jobs_, [](const Job* job) { return job->options.kind == Kind::Work; });
}

void Jobs::cancel(const QObject* owner, const QString& key) {
    for (Job* job : std::as_const(jobs_))
        if (job->matches(owner, key))
            job->cancel();
}

void Jobs::cancelAll() {
    for (Job* job : std::as_const(jobs_))
        job->cancel();
}

void Jobs::cancelNewest() {
    if (Job* job = findShownJob())
        job->cancel();
}

Jobs::Job* Jobs::findShownJob() const {
    for (const Kind kind : {Kind::Work, Kind::Refresh})
        for (Job* job : std::views::reverse(jobs_))
            if (job->options.kind == kind && !job->superseded)
                return job;
    return nullptr;
}

void Jobs::emitProgress() {
    if (const Job* job = findShownJob())
        emit progressChanged(job->options.title, job->progressValue(), job->progressMaximum());
    else
        emit progressChanged({}, 0, 0);
}

} // namespace pantomo
