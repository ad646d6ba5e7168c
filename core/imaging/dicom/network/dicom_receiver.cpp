#include "core/imaging/dicom/network/dicom_receiver.h"

#include "core/base/loose_text.h"
#include "core/base/message.h"
#include "core/imaging/dicom/network/association.h"

#include <arpa/inet.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <fcntl.h>
#include <future>
#include <list>
#include <map>
#include <mutex>
#include <netdb.h>
#include <sys/socket.h>
#include <thread>

namespace pantomo {
namespace {

constexpr int stopPollMilliseconds = 100;

std::vector<in_addr_t> resolveHost(const std::string& host) {
    addrinfo hints{};
    hints.ai_family = AF_INET;
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* results = nullptr;
    std::vector<in_addr_t> addresses;
    if (getaddrinfo(host.c_str(), nullptr, &hints, &results) != 0)
        return addresses;
    for (const addrinfo* result = results; result != nullptr; result = result->ai_next)
        addresses.push_back(reinterpret_cast<const sockaddr_in*>(result->ai_addr)->sin_addr.s_addr);
    freeaddrinfo(results);
    return addresses;
}

std::string formatAddress(in_addr address) {
    std::array<char, INET_ADDRSTRLEN> text{};
    return inet_ntop(AF_INET, &address, text.data(), text.size());
}

bool startsTlsHandshake(const dicom::Socket& socket) {
    constexpr char handshakeRecord = 22;
    char firstByte = 0;
    return recv(socket.get(), &firstByte, 1, MSG_PEEK) == 1 && firstByte == handshakeRecord;
}

} // namespace

class DicomReceiver::Server {
public:
    Server(const LocalNode& local, const ReceiverSettings& settings, const std::vector<DicomPeer>& peers,
           Path directory, std::function<void()> onStored, Failed onError)
        : local_(local), settings_(settings), directory_(std::move(directory)), onStored_(std::move(onStored)),
          onError_(std::move(onError)), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
        for (const DicomPeer& peer : peers) {
            const std::vector<in_addr_t> addresses = resolveHost(peer.host);
            if (addresses.empty())
                onError_(
                    message("The host %1 has no IPv4 address, so the receiver accepts nothing from it.", peer.host));
            for (const in_addr_t address : addresses)
                peersByAddress_[address].push_back(peer);
        }
        if (!local.tls.certificate.empty())
            dicom::checkTlsSettings(local.tls, NET_ACCEPTOR);
        openPort();
        acceptor_ = std::jthread([this](const std::stop_token& stop) { acceptConnections(stop); });
    }

private:
    void openPort() {
        const bool isLocalOnly = std::ranges::all_of(
            peersByAddress_, [](const auto& entry) { return ntohl(entry.first) >> 24 == IN_LOOPBACKNET; });
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_port = htons(static_cast<std::uint16_t>(settings_.port));
        address.sin_addr.s_addr = htonl(isLocalOnly ? INADDR_LOOPBACK : INADDR_ANY);
        if (!settings_.address.empty() && inet_pton(AF_INET, settings_.address.c_str(), &address.sin_addr) != 1)
            throw Error("'%1' is not an IPv4 address", settings_.address);
        const int enabled = 1;
        setsockopt(listener_.get(), SOL_SOCKET, SO_REUSEADDR, &enabled, sizeof enabled);
        if (bind(listener_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
            listen(listener_.get(), SOMAXCONN) != 0)
            throw Error("the receiver cannot listen on port %1: %2", settings_.port,
                        std::generic_category().message(errno));
    }

    void acceptConnections(const std::stop_token& stop) {
        using namespace std::chrono_literals;
        std::list<std::future<void>> connections;
        while (!stop.stop_requested()) {
            connections.remove_if([](const auto& done) { return done.wait_for(0s) == std::future_status::ready; });
            if (std::ssize(connections) >= settings_.maxConnectionCount) {
                connections.front().wait_for(5ms);
                continue;
            }
            if (!listener_.waitUntilReadable(stopPollMilliseconds))
                continue;
            sockaddr_in address{};
            socklen_t length = sizeof address;
            auto connection = std::make_unique<dicom::Socket>(
                accept4(listener_.get(), reinterpret_cast<sockaddr*>(&address), &length, SOCK_CLOEXEC));
            if (connection->get() < 0)
                continue;
            if (!peersByAddress_.contains(address.sin_addr.s_addr)) { // nothing of an unlisted host is parsed
                onError_(message("The receiver refused a connection from %1, which is not a listed peer.",
                                 formatAddress(address.sin_addr)));
                continue;
            }
            connections.push_back(std::async(std::launch::async, [=, this, connection = std::move(connection)] {
                try {
                    serveConnection(*connection, peersByAddress_.at(address.sin_addr.s_addr), stop);
                } catch (const std::exception& error) {
                    if (!stop.stop_requested())
                        onError_(
                            message("Receiving from %1 failed: %2", formatAddress(address.sin_addr), error.what()));
                }
                shutdown(connection->get(), SHUT_RDWR);
            }));
        }
    }

    void serveConnection(const dicom::Socket& connection, const std::vector<DicomPeer>& peers,
                         const std::stop_token& stop) const {
        for (int elapsed = 0; !connection.waitUntilReadable(stopPollMilliseconds); elapsed += stopPollMilliseconds)
            if (stop.stop_requested() || elapsed >= 1000 * local_.timeoutSeconds)
                return;
        const bool usesTls = startsTlsHandshake(connection);
        if (!std::ranges::contains(peers, usesTls, &DicomPeer::usesTls))
            throw Error("the connection's use of TLS differs from the peer's settings");

        // DCMTK's own listener binds every address, so it is given this socket, which it takes from a global variable.
        static std::mutex externalSocketMutex;
        std::unique_lock lock(externalSocketMutex);
        dcmExternalSocketHandle.set(connection.get());
        dicom::Association association(local_, NET_ACCEPTOR, usesTls, stop, [&lock] { lock.unlock(); });
        dcmExternalSocketHandle.set(fcntl(connection.get(), F_DUPFD_CLOEXEC, 0)); // DCMTK closes it
        dicom::requireSuccess(ASC_receiveAssociation(association.network, &association.handle, ASC_MAXIMUMPDUSIZE,
                                                     nullptr, nullptr, usesTls, DUL_NOBLOCK, local_.timeoutSeconds));
        const DicomPeer& peer = negotiate(association, peers, usesTls);
        while (handleCommand(association, peer)) {
        }
    }

    const DicomPeer& negotiate(const dicom::Association& connection, const std::vector<DicomPeer>& peers,
                               bool usesTls) const {
        T_ASC_Association* association = connection.handle;
        const std::string_view callingTitle = trimmed(association->params->DULparams.callingAPTitle);
        const std::string_view calledTitle = trimmed(association->params->DULparams.calledAPTitle);
        const auto peer = std::ranges::find_if(peers, [&](const DicomPeer& candidate) {
            return candidate.aeTitle == callingTitle && candidate.usesTls == usesTls;
        });
        if (peer == peers.end() || calledTitle != local_.aeTitle) {
            const T_ASC_RejectParameters rejection{ASC_RESULT_REJECTEDPERMANENT, ASC_SOURCE_SERVICEUSER,
                                                   peer == peers.end() ? ASC_REASON_SU_CALLINGAETITLENOTRECOGNIZED
                                                                       : ASC_REASON_SU_CALLEDAETITLENOTRECOGNIZED};
            ASC_rejectAssociation(association, &rejection);
            throw Error("the calling AE title is not that of a listed peer, or the called AE title is not %1",
                        local_.aeTitle);
        }
        connection.verifyPeerCertificate(*peer);
        std::vector<const char*> classes{UID_VerificationSOPClass};
        classes.append_range(dicom::getRadiographClasses());
        const std::span syntaxes = dicom::getReadableSyntaxes();
        dicom::requireSuccess(ASC_acceptContextsWithPreferredTransferSyntaxes(
            association->params, classes.data(), static_cast<int>(classes.size()), syntaxes.data(),
            static_cast<int>(syntaxes.size())));
        dicom::requireSuccess(ASC_acknowledgeAssociation(association));
        return *peer;
    }

    /// Returns false when the association has ended.
    bool handleCommand(dicom::Association& association, const DicomPeer& peer) const {
        T_ASC_PresentationContextID context = 0;
        T_DIMSE_Message request = dicom::createMessage();
        const OFCondition outcome = DIMSE_receiveCommand(association.handle, DIMSE_NONBLOCKING, local_.timeoutSeconds,
                                                         &context, &request, nullptr);
        if (outcome == DUL_PEERREQUESTEDRELEASE)
            ASC_acknowledgeRelease(association.handle);
        if (outcome == DUL_PEERREQUESTEDRELEASE || outcome == DUL_PEERABORTEDASSOCIATION ||
            outcome == DIMSE_NODATAAVAILABLE)
            return false;
        dicom::requireSuccess(outcome);
        if (request.CommandField == DIMSE_C_ECHO_RQ)
            return DIMSE_sendEchoResponse(association.handle, context, &request.msg.CEchoRQ, STATUS_Success, nullptr)
                .good();
        if (request.CommandField != DIMSE_C_STORE_RQ)
            throw Error("%1 sent an unexpected DICOM message", peer.aeTitle);
        association.receiveInstance(context, request.msg.CStoreRQ, directory_, peer.name, [] {});
        onStored_();
        return true;
    }

    LocalNode local_;
    ReceiverSettings settings_;
    Path directory_;
    std::function<void()> onStored_;
    Failed onError_;
    std::map<in_addr_t, std::vector<DicomPeer>> peersByAddress_;
    dicom::Socket listener_;
    std::jthread acceptor_; ///< last, so that it is joined first
};

DicomReceiver::DicomReceiver(const LocalNode& local, const ReceiverSettings& settings,
                             const std::vector<DicomPeer>& peers, const Path& directory, std::function<void()> onStored,
                             Failed onError)
    : server_(std::make_unique<Server>(local, settings, peers, directory, std::move(onStored), std::move(onError))) {}

DicomReceiver::~DicomReceiver() = default;

} // namespace pantomo
