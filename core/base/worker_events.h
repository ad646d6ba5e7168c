#pragma once

#include "core/base/progress.h"

#include <nlohmann/json_fwd.hpp>

/// The worker's side of the protocol between Pantomo's programs; WorkerClient is the other side. A worker writes one
/// JSON object a line to stdout, as {"event": NAME, "value": VALUE}. A request ends with result, error or cancelled.
namespace pantomo::worker {

enum class Event {
    Stage,     ///< a title; the progress starts again
    Progress,  ///< [done, total]
    Log,       ///< a line of text
    Failure,   ///< why one input was left out, while the work goes on
    Result,    ///< any JSON value
    Error,     ///< why the request failed
    Cancelled, ///< the worker stopped on request
};

/// WorkerClient sets this environment variable, so that a command reports events instead of printing to stderr.
inline constexpr const char* modeVariable = "PANTOMO_WORKER";
bool isEnabled();

const char* getName(Event event);

/// Throws Cancelled if the client has closed the pipe. Any thread may call it.
void send(Event event, const nlohmann::json& value);
void sendText(Event event, const std::string& text);

/// Sends a stage event at its first call, and a progress event whenever the count changes.
Progress createProgress(std::string title);

} // namespace pantomo::worker
