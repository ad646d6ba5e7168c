#pragma once

#include "core/features/agreement/results.h"
#include "core/features/study/study.h"

#include <QObject>

namespace pantomo {

class AppContext;

/// Keeps one study's Results up to date. After the first load it reads only new responses. For a study of ordinary size
/// the point estimates are there when update() returns, and the intervals follow from a job. GUI thread only.
class LiveResults : public QObject {
    Q_OBJECT

public:
    explicit LiveResults(AppContext& context, QObject* parent = nullptr);

    /// Does nothing if that study's answers and protocol are as they were. Throws Error.
    void update(Id study);
    /// Drops the results and stops any work.
    void clear();

    /// Null until there are any.
    const std::shared_ptr<const Results>& results() const { return results_; }
    /// Whether the intervals and the checks have arrived.
    bool isSettled() const { return settled_; }

signals:
    void changed();

private:
    void startLoading();
    void startIntervals();
    void publish(std::shared_ptr<const Results> results, bool settled);

    AppContext& context_;
    Id study_ = 0;
    std::string revision_;
    std::shared_ptr<const Results> results_;
    RatingsCursor cursor_; ///< belongs to results_
    bool settled_ = false;
};

} // namespace pantomo
