#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

namespace pantomo::ml {

/// Thrown when a run's minutes are up. Its checkpoint is written, and the same job continues it.
class Paused : public Cancelled {};

/// Where any training runs, and how it is watched and stopped.
struct RunOptions {
    std::string device = "cpu";
    double minutes = 0; ///< after which the run pauses; 0 for no limit
    Path journal;       ///< where to append the losses and the progress; empty for nowhere

    /// Reading the images, and the steps of each network. Cancelling the latter leaves a checkpoint.
    Progress loading = noProgress;
    Progress stepping = noProgress;
    std::function<void(const std::string&)> log = [](const std::string&) {};
};

} // namespace pantomo::ml
