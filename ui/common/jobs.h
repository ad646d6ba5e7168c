#pragma once

#include "core/base/progress.h"

#include <QObject>
#include <QThreadPool>

namespace pantomo {

/// Long work off the GUI thread. The status bar shows its title and progress and can cancel it. GUI thread only.
class Jobs : public QObject {
    Q_OBJECT

public:
    /// Runs on another thread, so it opens its own Project and touches no widget.
    using Work = std::function<void(const Progress&)>;

    /// A refresh only reads, so cancelling it loses nothing; the status bar shows it only while no work runs. A silent
    /// job is a refresh that the status bar never shows.
    enum class Kind { Work, Refresh, Silent };

    /// The callbacks run on the GUI thread, and only while `owner` exists.
    struct Options {
        QString title;
        QObject* owner = nullptr;
        Kind kind = Kind::Work;
        /// If not empty, the job supersedes the owner's earlier job with this key: that job is cancelled, and none of
        /// its callbacks runs.
        QString key;
        std::function<void()> onSuccess;
        /// Receives the exception's text. Without it, failed() is emitted.
        std::function<void(const QString&)> onFailure;
        /// Runs last, after success, failure or cancellation.
        std::function<void()> onFinished;
    };

    explicit Jobs(QObject* parent = nullptr);
    ~Jobs() override;

    void start(Options options, Work work);
    void start(const QString& title, Work work, QObject* owner, std::function<void()> onSuccess = {},
               Kind kind = Kind::Work);

    /// Whether the owner has an unfinished job; with a key, a job with that key.
    bool isRunning(const QObject* owner, const QString& key = {}) const;
    /// Cancels the owner's jobs; with a key, only the job with that key.
    void cancel(const QObject* owner, const QString& key = {});
    /// Cancels the job whose progress shows.
    void cancelNewest();
    void cancelAll();
    bool hasWork() const;
    bool isIdle() const { return jobs_.isEmpty(); }

signals:
    /// Of the newest running job. The title is empty when none runs, and the total is 0 when it is unknown.
    void progressChanged(const QString& title, int done, int total);
    void failed(const QString& cause);

private:
    class Job;
    Job* findShownJob() const;
    void finish(Job* job);
    void emitProgress();

    QList<Job*> jobs_; ///< oldest first
    QThreadPool pool_;
};

} // namespace pantomo
