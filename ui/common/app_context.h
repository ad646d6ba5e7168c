#pragma once

#include "core/project/analysis/analysis_queue.h"
#include "core/project/storage/project.h"
#include "ui/common/jobs.h"

namespace pantomo {

/// What the workspaces of one window share: the open project, background work and the way to the user.
/// GUI thread only.
class AppContext : public QObject {
    Q_OBJECT

public:
    explicit AppContext(QObject* parent = nullptr);

    /// Stops the work on the one before. False, and nothing has changed, if `mayLeave` says no.
    bool openProject(Project project);
    void askBeforeLeaving(std::function<bool()> mayLeave) { mayLeave_ = std::move(mayLeave); }
    bool hasProject() const { return project_.has_value(); }
    Project& project() { return *project_; }

    AnalysisQueue& analysis() { return analysis_; }
    Jobs& jobs() { return jobs_; }

    /// Runs `action`; if it throws, shows the cause and returns false. Wrap every slot that can fail in this.
    bool attempt(const std::function<void()>& action);
    /// Plain text that stays in the window until it is dismissed.
    void showError(const QString& text) { emit errorRaised(text); }
    /// showError() for a job's thread.
    Failed failureReporter();
    /// Plain text that shows for a moment in the status bar.
    void showStatus(const QString& text) { emit statusRaised(text); }

    /// Announces a write that other workspaces may show.
    void notifyChanged() { emit projectChanged(); }

    /// While a reader labels, the window shows nothing but the current workspace: no menus, other pages or messages
    /// from earlier work.
    void setBlinded(bool blinded);
    bool isBlinded() const { return blinded_; }

signals:
    void projectAboutToClose();
    void projectOpened();
    /// Something was written: by notifyChanged(), a background job, another window or the command line.
    void projectChanged();
    void errorRaised(const QString& text);
    void statusRaised(const QString& text);
    void blindedChanged(bool blinded);
    /// Emit this to bring up the review workspace on a radiograph; `tooth` is an FDI number or 0.
    void reviewRequested(qint64 radiograph, int tooth);

private:
    void pollProject();

    std::optional<Project> project_;
    std::function<bool()> mayLeave_;
    std::int64_t seenVersion_ = 0;
    bool blinded_ = false;
    QTimer poll_;
    AnalysisQueue analysis_;
    Jobs jobs_;
};

} // namespace pantomo
