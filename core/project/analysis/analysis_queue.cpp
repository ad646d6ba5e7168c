#include "core/project/analysis/analysis_queue.h"

#include "core/base/qt/convert.h"
#include "core/project/analysis/engine.h"
#include "core/project/storage/case_store.h"

#include <unordered_set>

namespace pantomo {

/// Lives in the queue's thread, and so does the engine's process handle.
class AnalysisQueue::Worker : public QObject {
public:
    Engine& engine(const Path& project) {
        (engine_ ? *engine_ : engine_.emplace()).setProject(project);
        return *engine_;
    }

    /// Returns the cause of a failure, or nothing.
    QString analyse(const Path& folder, Id radiograph) {
        QString name;
        try {
            Project project = Project::open(folder);
            CaseStore cases(project);
            const RadiographRecord record = cases.radiograph(radiograph);
            name = toQt(record.name) + ": ";
            cases.saveAnalysis(radiograph, engine(folder).analyse(record.file));
            return {};
        } catch (const std::exception& error) {
            return name + toQt(error.what());
        }
    }

private:
    std::optional<Engine> engine_;
};

AnalysisQueue::AnalysisQueue(QObject* parent) : QObject(parent), worker_(new Worker) {
    worker_->moveToThread(&thread_);
    connect(&thread_, &QThread::finished, worker_, &QObject::deleteLater);
    thread_.start();
}

AnalysisQueue::~AnalysisQueue() {
    thread_.quit();
    thread_.wait();
}

void AnalysisQueue::setProject(const Path& folder) {
    folder_ = folder;
    ++generation_;
    running_.reset();
    model_.reset();
    warming_ = false;
    cancel();
}

void AnalysisQueue::warmUp() {
    if (model_ || std::exchange(warming_, true))
        return;
    QMetaObject::invokeMethod(worker_, [this, folder = folder_, generation = generation_] {
        std::optional<ModelInfo> model;
        try {
            model = worker_->engine(folder).model();
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the first analysis reports the cause
        }
        QMetaObject::invokeMethod(this, [this, model, generation] {
            if (generation != generation_)
                return;
            warming_ = false;
            model_ = model;
            if (model_)
                emit modelKnown();
        });
    });
}

void AnalysisQueue::add(const std::vector<Id>& radiographs) {
    std::unordered_set<Id> pending(waiting_.begin(), waiting_.end());
    for (const Id radiograph : radiographs)
        if (running_ != radiograph && pending.insert(radiograph).second)
            waiting_.push_back(radiograph);
    startNext();
}

void AnalysisQueue::addFirst(Id radiograph) {
    if (running_ == radiograph)
        return;
    std::erase(waiting_, radiograph);
    waiting_.push_front(radiograph);
    startNext();
}

void AnalysisQueue::cancel() {
    waiting_.clear();
    startNext();
}

bool AnalysisQueue::isPending(Id radiograph) const {
    return running_ == radiograph || std::ranges::find(waiting_, radiograph) != waiting_.end();
}

void AnalysisQueue::startNext() {
    if (!running_ && !waiting_.empty()) {
        warmUp();
        running_ = waiting_.front();
        waiting_.pop_front();
        QMetaObject::invokeMethod(worker_, [this, folder = folder_, generation = generation_, id = *running_] {
            const QString failure = worker_->analyse(folder, id);
            QMetaObject::invokeMethod(this, [=, this] { finish(generation, id, failure); });
        });
    }
    const int done = isIdle() ? std::exchange(done_, 0) : done_;
    emit progressChanged(done, done + static_cast<int>(waiting_.size()) + (running_ ? 1 : 0));
}

void AnalysisQueue::finish(int generation, Id radiograph, const QString& failure) {
    if (generation != generation_)
        return;
    running_.reset();
    ++done_;
    if (failure.isEmpty())
        emit analysed(radiograph);
    else
        emit failed(radiograph, failure);
    startNext();
}

} // namespace pantomo
