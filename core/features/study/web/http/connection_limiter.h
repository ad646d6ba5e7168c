#pragma once

#include <map>
#include <mutex>
#include <string>

namespace pantomo {

/// Counts open connections by client address, so that one client cannot occupy them all. Any client may use the first
/// half of `maxCount`, since a whole class may share one address behind a router; the second half is reserved for
/// clients with fewer than `reservedCountPerClient` connections. Thread-safe.
class ConnectionLimiter {
public:
    /// Browsers open at most six connections to a host.
    static constexpr int reservedCountPerClient = 12;

    explicit ConnectionLimiter(int maxCount) : maxCount_(maxCount) {}

    bool tryAcquire(const std::string& address) {
        const std::scoped_lock lock(mutex_);
        const auto client = clientCounts_.find(address);
        const bool isReserved = client == clientCounts_.end() || client->second < reservedCountPerClient;
        if (totalCount_ >= (isReserved ? maxCount_ : maxCount_ / 2))
            return false;
        ++clientCounts_[address];
        ++totalCount_;
        return true;
    }

    void release(const std::string& address) {
        const std::scoped_lock lock(mutex_);
        --totalCount_;
        if (--clientCounts_[address] == 0)
            clientCounts_.erase(address);
    }

private:
    std::mutex mutex_;
    std::map<std::string, int> clientCounts_;
    int maxCount_;
    int totalCount_ = 0;
};

} // namespace pantomo
