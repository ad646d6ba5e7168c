#include "core/features/study/web/http/http_server.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/features/study/web/http/connection_limiter.h"
#include "core/features/study/web/http/httplib_config.h"

#include <QNetworkInterface>
#include <QScopeGuard>
#include <QThreadPool>
#include <QUrl>
#include <thread>

namespace pantomo {
namespace {

/// Never queues a connection: it would wait behind keep-alive connections, which occupy their threads while idle.
class ConnectionPool : public httplib::TaskQueue {
public:
    explicit ConnectionPool(int maxConnectionCount) { threads_.setMaxThreadCount(maxConnectionCount); }

    bool enqueue(std::function<void()> connection) override { return threads_.tryStart(std::move(connection)); }
    void shutdown() override { threads_.waitForDone(); }

private:
    QThreadPool threads_;
};

/// `Base`, which is httplib::Server or httplib::SSLServer, with a ConnectionLimiter. The library calls no handler
/// before a complete request has arrived, and its process_and_close_socket() is private, so this replaces it.
template <class Base>
class LimitedServer final : public Base {
public:
    template <class... Arguments>
    explicit LimitedServer(int maxConnectionCount, const Arguments&... arguments)
        : Base(arguments...), limiter_(maxConnectionCount) {}

private:
    bool process_and_close_socket(socket_t socket) override {
        const auto closeSocket = qScopeGuard([socket] {
            httplib::detail::shutdown_socket(socket);
            httplib::detail::close_socket(socket);
        });
        std::string address;
        int port = 0;
        httplib::detail::get_remote_ip_and_port(socket, address, port);
        if (!limiter_.tryAcquire(address))
            return false;
        const auto releaseConnection = qScopeGuard([&] { limiter_.release(address); });
        return serveConnection(socket, [&](httplib::Stream& stream, bool isLastRequest, bool& isClosed) {
            return this->process_request(stream, address, port, {}, 0, isLastRequest, isClosed, nullptr);
        });
    }

    bool serveConnection(socket_t socket, const auto& processRequest) {
        constexpr time_t timeoutSeconds = 5; // for the handshake, each read and write, and an idle connection
        const std::size_t maxRequestCount = this->keep_alive_max_count_;
        if constexpr (std::is_same_v<Base, httplib::SSLServer>) {
            const std::unique_ptr<void, decltype(&httplib::tls::free_session)> session(
                httplib::tls::create_session(this->tls_context(), socket), httplib::tls::free_session);
            httplib::tls::TlsError error;
            if (!session || !httplib::tls::accept_nonblocking(session.get(), socket, timeoutSeconds, 0, &error))
                return false;
            const bool isServed = httplib::detail::process_server_socket_ssl(
                this->svr_sock_, session.get(), socket, maxRequestCount, timeoutSeconds, timeoutSeconds, 0,
                timeoutSeconds, 0, processRequest);
            httplib::tls::shutdown(session.get(), isServed);
            return isServed;
        } else {
            return httplib::detail::process_server_socket(this->svr_sock_, socket, maxRequestCount, timeoutSeconds,
                                                          timeoutSeconds, 0, timeoutSeconds, 0, processRequest);
        }
    }

    ConnectionLimiter limiter_;
};

std::unique_ptr<httplib::Server> createServer(const std::optional<TlsIdentity>& identity, int maxConnectionCount) {
    if (!identity)
        return std::make_unique<LimitedServer<httplib::Server>>(maxConnectionCount);
    auto server = std::make_unique<LimitedServer<httplib::SSLServer>>(
        maxConnectionCount, httplib::SSLServer::PemMemory{.cert_pem = identity->certificatePem.data(),
                                                          .cert_pem_len = identity->certificatePem.size(),
                                                          .key_pem = identity->privateKeyPem.data(),
                                                          .key_pem_len = identity->privateKeyPem.size(),
                                                          .private_key_password = ""});
    if (!server->is_valid())
        throw Error("the TLS certificate and private key must be a matching pair in PEM format, without a passphrase");
    return server;
}

void configureServer(httplib::Server& server, int maxConnectionCount) {
    server.new_task_queue = [maxConnectionCount] {
        return std::make_unique<ConnectionPool>(maxConnectionCount).release();
    };
    // The default, SO_REUSEPORT, would let a second server share the port and receive some of the connections.
    server.set_socket_options([](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    server.set_tcp_nodelay(true);
    server.set_payload_max_length(HttpOptions::maxBodySize);
    server.set_keep_alive_max_count(1000);
    server.set_default_headers({{"Cache-Control", "no-store"},
                                {"Content-Security-Policy", "frame-ancestors 'none'"},
                                {"Cross-Origin-Resource-Policy", "same-origin"},
                                {"Referrer-Policy", "no-referrer"},
                                {"X-Content-Type-Options", "nosniff"}});
    server.set_exception_handler([](const httplib::Request&, httplib::Response& response, const std::exception_ptr&) {
        response.status = httplib::StatusCode::InternalServerError_500;
    });
    // Route patterns are std::regex, whose recursion depth grows with the length of the path.
    server.set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
        constexpr std::size_t maxPathLength = 200;
        if (request.path.size() <= maxPathLength)
            return httplib::Server::HandlerResponse::Unhandled;
        response.status = httplib::StatusCode::UriTooLong_414;
        return httplib::Server::HandlerResponse::Handled;
    });
}

} // namespace

std::vector<NetworkAddress> listNetworkAddresses() {
    std::vector<NetworkAddress> addresses;
    for (const QNetworkInterface& networkInterface : QNetworkInterface::allInterfaces())
        for (const QNetworkAddressEntry& entry : networkInterface.addressEntries())
            if (networkInterface.flags().testFlag(QNetworkInterface::IsRunning) && !entry.ip().isLoopback() &&
                entry.ip().protocol() == QAbstractSocket::IPv4Protocol)
                addresses.push_back(
                    {entry.ip().toString().toStdString(), networkInterface.humanReadableName().toStdString()});
    return addresses;
}

bool isLoopbackAddress(const std::string& address) {
    return QHostAddress(toQt(address)).isLoopback();
}

struct HttpServer::State {
    std::unique_ptr<httplib::Server> server;
    std::jthread listener;
};

HttpServer::HttpServer(const HttpOptions& options, Handler handler) : state_(std::make_unique<State>()) {
    const QHostAddress address(toQt(options.address));
    if (address.isNull() || address == QHostAddress::AnyIPv4 || address == QHostAddress::AnyIPv6)
        throw Error("'%1' is not the IP address of one network interface", options.address);
    QUrl url;
    url.setScheme(options.tlsIdentity ? "https" : "http");
    url.setHost(options.hostName.empty() ? address.toString() : toQt(options.hostName));
    if (url.host().isEmpty())
        throw Error("'%1' is not a valid host name", options.hostName);
    state_->server = createServer(options.tlsIdentity, options.maxConnectionCount);
    httplib::Server& server = *state_->server;
    configureServer(server, options.maxConnectionCount);
    const auto dispatch = [handler = std::move(handler)](const httplib::Request& request, httplib::Response& response) {
        HttpResponse result = handler({request.method == "POST", request.path, request.body, request.remote_addr});
        response.status = result.status;
        response.set_content(std::move(result.body), result.contentType);
    };
    server.Get(".*", dispatch).Post(".*", dispatch);

    if (options.port == 0)
        port_ = server.bind_to_any_port(options.address);
    else if (server.bind_to_port(options.address, options.port))
        port_ = options.port;
    if (port_ <= 0)
        throw Error("cannot listen on %1, port %2: the port is in use, or this computer does not have that address",
                    options.address, options.port);
    url.setPort(port_);
    origin_ = url.toString().toStdString();
    state_->listener = std::jthread([&server] { server.listen_after_bind(); });
    server.wait_until_ready();
}

HttpServer::~HttpServer() {
    state_->server->stop();
}

} // namespace pantomo
