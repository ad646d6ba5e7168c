#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <string>

namespace pantomo {

/// Thrown out of long work by its Progress when the user has asked to stop. It is no failure.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// Long work calls this between its steps, on its own thread. It may throw Cancelled.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

/// Hears why one file was left out, while the work goes on.
using Failed = std::function<void(const std::string&)>;

inline void noProgress(std::size_t /*done*/, std::size_t /*total*/) {}

} // namespace pantomo
