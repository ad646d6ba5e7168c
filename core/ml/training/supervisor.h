#pragma once

#include "core/formats/models/training_journal.h"
#include "core/ml/training/run_options.h"

#include <chrono>
#include <torch/types.h>

namespace pantomo::ml {

/// Keeps the clock and the journal of a run, which trains one network after another, and stops all members of the team
/// at the same step.
class Supervisor {
public:
    /// `work` is the whole run's, in any unit. Throws Error if this LibTorch or this machine lacks the device.
    explicit Supervisor(const RunOptions& options, double work = 1);

    torch::Device device() const { return device_; }
    void log(const std::string& text) const;

    /// Ends the stage before. One that is already finished is begun too, and takes no step.
    void begin(const std::string& stage, int steps, double work = 1);
    /// Says how far the stage is. Throws Cancelled or Paused.
    void check(int step);
    void record(std::optional<double> loss, std::optional<double> mcc = {});

private:
    using Clock = std::chrono::steady_clock;

    const RunOptions& options_;
    torch::Device device_;
    double work_;
    double workBefore_ = 0; ///< of the earlier stages
    double stageWork_ = 0;
    double workHere_ = 0; ///< done by this process, since `start_`
    std::optional<int> lastStep_;
    JournalEntry entry_;
    std::optional<Clock::time_point> start_;
    Clock::time_point recorded_;
};

} // namespace pantomo::ml
