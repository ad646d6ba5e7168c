#pragma once

#include <algorithm>
#include <chrono>

namespace pantomo {

/// A rate limiter that allows bursts of `capacity` requests and `ratePerSecond` on average. Not thread-safe.
class TokenBucket {
public:
    using Clock = std::chrono::steady_clock;

    TokenBucket(double capacity, double ratePerSecond)
        : capacity_(capacity), ratePerSecond_(ratePerSecond), tokenCount_(capacity) {}

    bool tryAcquire(double cost = 1, Clock::time_point now = Clock::now()) {
        const std::chrono::duration<double> elapsed = now - lastUpdate_;
        tokenCount_ = std::min(capacity_, tokenCount_ + elapsed.count() * ratePerSecond_);
        lastUpdate_ = now;
        if (tokenCount_ < cost)
            return false;
        tokenCount_ -= cost;
        return true;
    }

private:
    double capacity_;
    double ratePerSecond_;
    double tokenCount_;
    Clock::time_point lastUpdate_;
};

} // namespace pantomo
