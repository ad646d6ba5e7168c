#pragma once

#include <memory>
#include <optional>
#include <string>

namespace pantomo::test {

struct HttpReply {
    int status = 0; ///< 0 if no response arrived
    std::string headers;
    std::string body;
};

/// GET, or POST if there is a `body`. An https URL is verified against `trustedCertificatePem`.
HttpReply sendRequest(const std::string& url, const std::optional<std::string>& body = {},
                      const std::string& trustedCertificatePem = {});

/// Throws std::runtime_error on every failure.
class WebSocketConnection {
public:
    explicit WebSocketConnection(const std::string& url);
    ~WebSocketConnection();
    WebSocketConnection(const WebSocketConnection&) = delete;
    WebSocketConnection& operator=(const WebSocketConnection&) = delete;

    void sendText(const std::string& text);
    std::string receiveText();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace pantomo::test
