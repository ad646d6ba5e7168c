#include "tests/support/web/http_client.h"

#include "core/features/study/web/http/httplib_config.h"

namespace pantomo::test {

HttpReply sendRequest(const std::string& url, const std::optional<std::string>& body,
                      const std::string& trustedCertificatePem) {
    const std::size_t pathStart = url.find('/', url.find("//") + 2);
    httplib::Client client(url.substr(0, pathStart));
    if (!trustedCertificatePem.empty())
        client.load_ca_cert_store(trustedCertificatePem.data(), trustedCertificatePem.size());
    const std::string path = url.substr(pathStart);
    const httplib::Result result = body ? client.Post(path, *body, "application/json") : client.Get(path);
    if (!result)
        return {};
    HttpReply reply{result->status, {}, result->body};
    for (const auto& [name, value] : result->headers)
        reply.headers.append(name).append(": ").append(value).append("\n");
    return reply;
}

struct WebSocketConnection::State {
    httplib::ws::WebSocketClient client;

    explicit State(const std::string& url) : client(url) {}
};

WebSocketConnection::WebSocketConnection(const std::string& url) : state_(std::make_unique<State>(url)) {
    state_->client.set_tcp_nodelay(true);
    state_->client.set_websocket_ping_interval(0);
    if (!state_->client.connect())
        throw std::runtime_error("cannot connect to " + url);
}

WebSocketConnection::~WebSocketConnection() = default;

void WebSocketConnection::sendText(const std::string& text) {
    if (!state_->client.send(text))
        throw std::runtime_error("the WebSocket closed before a write");
}

std::string WebSocketConnection::receiveText() {
    std::string text;
    if (state_->client.read(text) == httplib::ws::Fail)
        throw std::runtime_error("the WebSocket closed or timed out during a read");
    return text;
}

} // namespace pantomo::test
