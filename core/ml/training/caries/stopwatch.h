#pragma once

#include <chrono>
#include <utility>

namespace pantomo::caries {

class Stopwatch {
public:
    /// The seconds since the last call, or since it was made.
    double lap() {
        const Clock::time_point before = std::exchange(start_, Clock::now());
        return std::chrono::duration<double>(start_ - before).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

} // namespace pantomo::caries
