#include "core/ml/training/supervisor.h"

#include "core/base/message.h"
#include "core/ml/training/team.h"

#include <torch/cuda.h>

namespace pantomo::ml {
namespace {

torch::Device chooseDevice(const std::string& name) {
    if (name == "cpu")
        return torch::kCPU;
    if (name != "cuda" || !torch::cuda::is_available())
        throw Error("the device '%1' is not available: it needs a GPU and a CUDA build of LibTorch", name);
    at::globalContext().setBenchmarkCuDNN(true);
    return {torch::kCUDA, static_cast<c10::DeviceIndex>(team::rankOnMachine() % torch::cuda::device_count())};
}

} // namespace

Supervisor::Supervisor(const RunOptions& options, double work)
    : options_(options), device_(chooseDevice(options.device)), work_(work) {}

void Supervisor::log(const std::string& text) const {
    if (team::leads())
        options_.log(text);
}

void Supervisor::begin(const std::string& stage, int steps, double work) {
    workBefore_ += std::exchange(stageWork_, work);
    entry_ = {stage, 0, steps};
    lastStep_.reset();
    recorded_ = {};
}

void Supervisor::check(int step) {
    const auto now = Clock::now();
    start_ = start_.value_or(now);
    const double seconds = std::chrono::duration<double>(now - *start_).count();
    workHere_ += stageWork_ * (step - lastStep_.value_or(step)) / entry_.steps;
    const bool advanced = step > std::exchange(lastStep_, step).value_or(step);
    entry_.step = step;
    entry_.done = (workBefore_ + stageWork_ * step / entry_.steps) / work_;
    if (workHere_ > 0)
        entry_.secondsLeft = std::round(std::max(0.0, seconds * (1 - entry_.done) * work_ / workHere_));
    if (now - recorded_ > std::chrono::seconds(5))
        record({});

    enum Wish : int { Go, Pause, Stop };
    Wish wish = advanced && options_.minutes > 0 && seconds > 60 * options_.minutes ? Pause : Go;
    try {
        options_.stepping(step, entry_.steps);
    } catch (const Cancelled&) {
        wish = Stop;
    }
    const int agreed = team::most(wish);
    if (agreed == Stop)
        throw Cancelled();
    if (agreed == Pause)
        throw Paused();
}

void Supervisor::record(std::optional<double> loss, std::optional<double> mcc) {
    entry_.loss = loss;
    entry_.mcc = mcc;
    recorded_ = Clock::now();
    if (team::leads() && !options_.journal.empty())
        appendToJournal(options_.journal, entry_);
}

} // namespace pantomo::ml
