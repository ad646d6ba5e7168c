#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <future>
#include <thread>

namespace pantomo {

/// Gives make(0), make(1) and so on in order, while a few threads make the next ones.
template <class Result>
class LookAhead {
public:
    LookAhead(std::size_t count, std::function<Result(std::size_t)> make) : count_(count), make_(std::move(make)) {}
    LookAhead(const LookAhead&) = delete;
    LookAhead& operator=(const LookAhead&) = delete;

    /// Throws what make() threw. Call it at most `count` times.
    Result next() {
        const std::size_t ahead = 1 + std::clamp(std::thread::hardware_concurrency(), 1U, 6U);
        while (started_ < count_ && running_.size() < ahead)
            running_.push_back(std::async(std::launch::async, std::cref(make_), started_++));
        std::future<Result> first = std::move(running_.front());
        running_.pop_front();
        return first.get();
    }

private:
    std::size_t count_;
    std::size_t started_ = 0;
    std::function<Result(std::size_t)> make_;
    std::deque<std::future<Result>> running_;
};

} // namespace pantomo
