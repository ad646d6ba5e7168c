#pragma once

#include "core/imaging/dicom/network/dicom_node.h"

#include <dcmtk/dcmnet/assoc.h>
#include <dcmtk/dcmnet/dimse.h>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>

/// What the client and the receiver share. Only they include this.
namespace pantomo::dicom {

/// An owned file descriptor.
class Socket {
public:
    explicit Socket(int descriptor) : descriptor_(descriptor) {}
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket();

    int get() const { return descriptor_; }
    /// Whether data, a connection or the end of the stream arrives within `timeoutMilliseconds`.
    bool waitUntilReadable(int timeoutMilliseconds) const;

private:
    int descriptor_;
};

/// Owns one of DCMTK's associations with its network and transport layer. A request on `stop` shuts the socket down,
/// so that a blocked call fails at once. The destructor aborts an association that was not released.
class Association {
public:
    /// `onConnected` runs when DCMTK has taken the socket. Throws Error if the TLS files cannot be used.
    Association(const LocalNode& local, T_ASC_NetworkRole role, bool usesTls, std::stop_token stop,
                std::function<void()> onConnected = {});
    Association(const Association&) = delete;
    Association& operator=(const Association&) = delete;
    ~Association();

    /// Throws Error if `peer` uses TLS and the certificate that it presented is not issued to it.
    void verifyPeerCertificate(const DicomPeer& peer) const;

    /// Receives the data set of `request` into `directory` under a new name, and confirms it once it is on disk. Throws
    /// Error if it exceeds the size limit or cannot be stored. `onProgress` may throw.
    void receiveInstance(T_ASC_PresentationContextID context, const T_DIMSE_C_StoreRQ& request, const Path& directory,
                         const std::string& peerName, const std::function<void()>& onProgress);

    T_ASC_Network* network = nullptr;
    T_ASC_Association* handle = nullptr;

private:
    LocalNode local_;
    std::unique_ptr<DcmTransportLayer> layer_;
    std::optional<Socket> socket_;
    std::optional<std::stop_callback<std::function<void()>>> interrupter_;
};

/// A message whose other fields are zero, as DCMTK expects.
T_DIMSE_Message createMessage(T_DIMSE_Command command = DIMSE_NOTHING);

/// Throws Error if the certificate, key or trusted certificates cannot be used in `role`.
void checkTlsSettings(const TlsSettings& settings, T_ASC_NetworkRole role);

/// Throws Error with DCMTK's innermost cause if `condition` is bad.
void requireSuccess(const OFCondition& condition);

/// The SOP classes in which panoramic radiographs are stored.
std::span<const char*> getRadiographClasses();
/// The transfer syntaxes that Pantomo decodes, lossless ones first.
std::span<const char*> getReadableSyntaxes();

} // namespace pantomo::dicom
