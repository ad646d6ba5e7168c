#pragma once

#include "core/domain/model_info.h"
#include "core/project/storage/database.h"

#include <QObject>
#include <QThread>
#include <deque>

namespace pantomo {

/// Analyses a project's radiographs one by one in the background and stores each result as a model layer.
/// Call it from the thread that made it; its signals arrive there.
class AnalysisQueue : public QObject {
    Q_OBJECT

public:
    explicit AnalysisQueue(QObject* parent = nullptr);
    ~AnalysisQueue() override;

    /// Drops what is waiting. A result that is under way still goes to the project that it belongs to, unannounced.
    void setProject(const Path& folder);
    /// Loads the models ahead of the first request.
    void warmUp();

    void add(const std::vector<Id>& radiographs);
    /// For the radiograph on screen: puts it at the front, adding it if need be.
    void addFirst(Id radiograph);
    void cancel();

    bool isPending(Id radiograph) const;
    bool isIdle() const { return !running_ && waiting_.empty(); }
    /// Known after modelKnown().
    const std::optional<ModelInfo>& model() const { return model_; }

signals:
    void modelKnown();
    void analysed(qint64 radiograph);
    void failed(qint64 radiograph, const QString& cause);
    /// Counts since the queue was last idle; done equals total when it is idle again.
    void progressChanged(int done, int total);

private:
    class Worker;
    void startNext();
    void finish(int generation, Id radiograph, const QString& failure);

    QThread thread_;
    Worker* worker_;
    Path folder_;
    int generation_ = 0;
    std::deque<Id> waiting_;
    std::optional<Id> running_;
    int done_ = 0;
    bool warming_ = false;
    std::optional<ModelInfo> model_;
};

} // namespace pantomo
