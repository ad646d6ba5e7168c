#pragma once

#include "core/project/storage/report_reply_cache.h"

#include <chrono>
#include <functional>
#include <vector>

namespace pantomo::reports {

/// Where `./run llm` listens.
inline constexpr const char* localEndpoint = "http://127.0.0.1:8080/v1";
/// The environment variable with the endpoint's key, if it needs one.
inline constexpr const char* keyVariable = "PANTOMO_LLM_KEY";

struct Endpoint {
    std::string url = localEndpoint; ///< of an OpenAI-compatible API, up to and including /v1
    std::string model;               ///< empty for the server's only model
    std::string agreedHost;          ///< the host, other than this machine, to which the user agreed to send reports
    std::chrono::milliseconds timeout = std::chrono::minutes(2);
    std::chrono::milliseconds firstPause = std::chrono::seconds(1);      ///< before a retry; it doubles each time
    std::chrono::milliseconds loadingTimeout = std::chrono::minutes(10); ///< while the server loads its model
};

/// The URL's host, or nothing if it is this machine. Throws Error for a URL that cannot be used.
std::string remoteHost(const std::string& url);

/// The host that would receive reports: remoteHost(), or the cloud to which a local server forwards the named model.
/// Empty if the reports stay on this machine.
std::string getRecipientHost(const Endpoint& endpoint);

/// Asks a language model for the noun phrases of report items. Calls block; one thread uses one object.
class LanguageModel {
public:
    /// Throws Error, before anything is sent, if the host is another machine and not the agreed one. `heartbeat` is
    /// called often while waiting, and may throw Cancelled.
    LanguageModel(Endpoint endpoint, const Path& cacheFile, std::function<void()> heartbeat);
    ~LanguageModel();

    const std::string& name() const { return endpoint_.model; }

    /// Throws Unreadable if the model gives no usable answer to this item, and Error if the server cannot be used.
    std::vector<std::string> phrasesOf(const std::string& item);

private:
    class Connection;

    void selectModel();

    Endpoint endpoint_;
    std::unique_ptr<Connection> connection_;
    ReplyCache cache_;
    const char* tokenLimitKey_ = "max_tokens";
};

} // namespace pantomo::reports
