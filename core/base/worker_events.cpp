#include "core/base/worker_events.h"

#include <array>
#include <iostream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

namespace pantomo::worker {

bool isEnabled() {
    return std::getenv(modeVariable) != nullptr;
}

const char* getName(Event event) {
    constexpr std::array names = {"stage", "progress", "log", "failure", "result", "error", "cancelled"};
    return names.at(std::to_underlying(event));
}

void send(Event event, const nlohmann::json& value) {
    const std::string text = value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    std::cout << R"({"event":")" << getName(event) << R"(","value":)" << text << "}\n" << std::flush;
    if (!std::cout && event != Event::Error && event != Event::Cancelled)
        throw Cancelled();
}

void sendText(Event event, const std::string& text) {
    send(event, text);
}

Progress createProgress(std::string title) {
    return
        [title = std::move(title), last = std::optional<std::size_t>()](std::size_t done, std::size_t total) mutable {
            if (!last)
                send(Event::Stage, title);
            if (std::exchange(last, done) != done)
                send(Event::Progress, {done, total});
        };
}

} // namespace pantomo::worker
