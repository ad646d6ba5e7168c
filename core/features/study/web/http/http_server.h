#pragma once

#include "core/features/study/web/http/tls_identity.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pantomo {

struct HttpRequest {
    bool isPost = false; ///< otherwise GET or HEAD
    std::string path;
    std::string body;
    std::string clientAddress;
};

struct HttpResponse {
    int status = 200;
    std::string contentType = "application/json";
    std::string body;
};

struct HttpOptions {
    static constexpr std::size_t maxBodySize = std::size_t{64} * 1024;

    std::string address = "127.0.0.1"; ///< the IP address of one interface of this computer
    int port = 0;                      ///< 0 selects an unused port
    std::optional<TlsIdentity> tlsIdentity;
    std::string hostName;         ///< replaces `address` in links, for a certificate that was issued for a DNS name
    int maxConnectionCount = 800; ///< see ConnectionLimiter; further connections are closed immediately
};

struct NetworkAddress {
    std::string address;
    std::string interfaceName;
};

/// The IPv4 addresses of the running interfaces, without loopback.
std::vector<NetworkAddress> listNetworkAddresses();
bool isLoopbackAddress(const std::string& address);

/// Listens from construction to destruction, with one thread per connection. Every response forbids caching, framing,
/// MIME sniffing and referrers.
class HttpServer {
public:
    /// Called concurrently. An exception becomes status 500, without its text.
    using Handler = std::function<HttpResponse(const HttpRequest&)>;

    /// Throws Error if the address cannot be bound or the TLS identity is invalid.
    HttpServer(const HttpOptions& options, Handler handler);
    /// Waits for the requests in progress.
    ~HttpServer();
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;

    int getPort() const { return port_; }
    /// Scheme, address and port, such as "http://127.0.0.1:8642".
    const std::string& getOrigin() const { return origin_; }

private:
    struct State;

    std::unique_ptr<State> state_;
    int port_ = 0;
    std::string origin_;
};

} // namespace pantomo
