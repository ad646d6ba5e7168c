#include "ui/common/app_context.h"

namespace pantomo {

AppContext::AppContext(QObject* parent) : QObject(parent) {
    poll_.setInterval(200);
    connect(&poll_, &QTimer::timeout, this, &AppContext::pollProject);
    connect(&jobs_, &Jobs::failed, this, &AppContext::showError);
    connect(&analysis_, &AnalysisQueue::failed, this, [this](qint64, const QString& cause) { showError(cause); });
}

bool AppContext::openProject(Project project) {
    if (project_ && mayLeave_ && !mayLeave_())
        return false;
    const std::int64_t version = project.outsideVersion();
    if (project_) {
        emit projectAboutToClose();
        jobs_.cancelAll();
    }
    project_ = std::move(project);
    seenVersion_ = version;
    analysis_.setProject(project_->folder());
    poll_.start();
    emit projectOpened();
    return true;
}

bool AppContext::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        showError(QString::fromUtf8(error.what()));
        return false;
    }
}

Failed AppContext::failureReporter() {
    return [this](const std::string& cause) {
        QMetaObject::invokeMethod(this, [this, cause] { showError(QString::fromStdString(cause)); });
    };
}

void AppContext::setBlinded(bool blinded) {
    if (std::exchange(blinded_, blinded) != blinded)
        emit blindedChanged(blinded);
}

void AppContext::pollProject() {
    std::int64_t version = seenVersion_;
    if (!attempt([&] { version = project_->outsideVersion(); }))
        poll_.stop(); // say it once
    if (std::exchange(seenVersion_, version) != version)
        emit projectChanged();
}

} // namespace pantomo
