#include "core/imaging/dicom/network/association.h"

#include "core/base/draft.h"
#include "core/base/message.h"
#include "core/imaging/dicom/read/dicom_file.h"

#include <chrono>
#include <cstring>
#include <dcmtk/dcmdata/dcostrmf.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmnet/dcmlayer.h>
#include <dcmtk/dcmtls/tlslayer.h>
#include <fcntl.h>
#include <format>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <random>
#include <sys/socket.h>
#include <unistd.h>

namespace pantomo {

std::string getSendingPeerName(const Path& file) {
    const std::string name = toUtf8(file.filename());
    return name.contains(' ') ? name.substr(0, name.find(' ')) : std::string();
}

namespace dicom {
namespace {

/// A transport layer that reports the socket of its connection, which DCMTK otherwise hides.
template <class Layer>
class ObservedLayer : public Layer {
public:
    using Layer::Layer;

    DcmTransportConnection* createConnection(DcmNativeSocketType socket, OFBool isSecure) override {
        onSocket(socket);
        return Layer::createConnection(socket, isSecure);
    }

    std::function<void(int)> onSocket;
};

std::unique_ptr<ObservedLayer<DcmTLSTransportLayer>> createTlsLayer(const TlsSettings& settings,
                                                                    T_ASC_NetworkRole role) {
    constexpr DcmTLSSecurityProfile profile = TSP_Profile_BCP_195_RFC_8996;
    const bool hasCertificate = !settings.certificate.empty() && !settings.privateKey.empty();
    if (settings.trustedCertificates.empty() || (role == NET_ACCEPTOR && !hasCertificate))
        throw Error("TLS needs a file of trusted certificates, and the receiver also needs a certificate and its "
                    "private key");
    auto layer = std::make_unique<ObservedLayer<DcmTLSTransportLayer>>(role, nullptr, OFTrue);
    const auto requireLoaded = [](bool isLoaded, const Path& file) {
        if (!isLoaded)
            throw Error("%1: this is not a usable PEM certificate or unencrypted private key", file);
    };
    requireSuccess(layer->setTLSProfile(profile));
    requireLoaded(layer->addTrustedCertificateFile(settings.trustedCertificates.c_str(), DCF_Filetype_PEM).good(),
                  settings.trustedCertificates);
    if (hasCertificate) {
        layer->setPrivateKeyPasswd(""); // OpenSSL would otherwise prompt on the terminal
        requireLoaded(layer->setCertificateFile(settings.certificate.c_str(), DCF_Filetype_PEM, profile).good(),
                      settings.certificate);
        requireLoaded(layer->setPrivateKeyFile(settings.privateKey.c_str(), DCF_Filetype_PEM).good() &&
                          layer->checkPrivateKeyMatchesCertificate(),
                      settings.privateKey);
    }
    requireSuccess(layer->activateCipherSuites());
    layer->setCertificateVerification(DCV_requireCertificate);
    return layer;
}

} // namespace

Socket::~Socket() {
    if (descriptor_ >= 0)
        close(descriptor_);
}

bool Socket::waitUntilReadable(int timeoutMilliseconds) const {
    pollfd request{descriptor_, POLLIN, 0};
    return poll(&request, 1, timeoutMilliseconds) > 0;
}

Association::Association(const LocalNode& local, T_ASC_NetworkRole role, bool usesTls, std::stop_token stop,
                         std::function<void()> onConnected)
    : local_(local) {
    prepare();
    dcmDisableGethostbyaddr.set(OFTrue);
    const auto observeSocket = [this, stop = std::move(stop), onConnected = std::move(onConnected)](int descriptor) {
        const int enabled = 1;
        setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
        interrupter_.reset();
        socket_.emplace(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)); // stays valid after DCMTK closes its descriptor
        interrupter_.emplace(stop, [this] { shutdown(socket_->get(), SHUT_RDWR); });
        if (onConnected)
            onConnected();
    };
    const auto adoptLayer = [&](auto layer) {
        layer->onSocket = observeSocket;
        layer_ = std::move(layer);
    };
    if (usesTls)
        adoptLayer(createTlsLayer(local.tls, role));
    else
        adoptLayer(std::make_unique<ObservedLayer<DcmTransportLayer>>());
    requireSuccess(ASC_initializeNetwork(role, 0, local.timeoutSeconds, &network));
    ASC_setTransportLayer(network, layer_.get(), 0);
}

Association::~Association() {
    // Closing the connection is an abort to the peer. A-ABORT itself would wait for an unresponsive one.
    if (socket_)
        shutdown(socket_->get(), SHUT_RDWR);
    if (handle != nullptr)
        ASC_destroyAssociation(&handle);
    ASC_dropNetwork(&network);
}

void Association::verifyPeerCertificate(const DicomPeer& peer) const {
    if (!peer.usesTls)
        return;
    std::vector<unsigned char> encoded(ASC_getPeerCertificateLength(handle));
    const auto byteCount = static_cast<long>(ASC_getPeerCertificate(handle, encoded.data(), encoded.size()));
    const unsigned char* cursor = encoded.data();
    const std::unique_ptr<X509, decltype(&X509_free)> certificate(d2i_X509(nullptr, &cursor, byteCount), X509_free);
    const std::string& name = peer.certificateName.empty() ? peer.host : peer.certificateName;
    if (!certificate || (X509_check_ip_asc(certificate.get(), name.c_str(), 0) != 1 &&
                         X509_check_host(certificate.get(), name.c_str(), name.size(),
                                         X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS, nullptr) != 1))
        throw Error("the TLS certificate of %1 is not issued to '%2'; check the peer's host and certificate name",
                    peer.aeTitle, name);
}

void Association::receiveInstance(T_ASC_PresentationContextID context, const T_DIMSE_C_StoreRQ& request,
                                  const Path& directory, const std::string& peerName,
                                  const std::function<void()>& onProgress) {
    // The name sorts by arrival and contains nothing that the peer chose.
    const auto now = std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
    Draft draft(directory / std::format("{} {:%Y%m%d-%H%M%S}-{:08x}.dcm", peerName, now, std::random_device()()));
    DcmOutputFileStream* openedStream = nullptr;
    const OFCondition opened =
        DIMSE_createFilestream(draft.path().c_str(), &request, handle, context, 1, &openedStream);
    std::unique_ptr<DcmOutputFileStream> stream(openedStream);
    if (opened.bad())
        throw Error("%1: cannot be written: %2", directory, std::generic_category().message(errno));

    std::function<void(unsigned long)> onBytes = [&](unsigned long byteCount) {
        if (byteCount > local_.maxObjectMebibytes * mebibyte)
            throw Error("the object exceeds the limit of %1 MiB", local_.maxObjectMebibytes);
        onProgress();
    };
    T_ASC_PresentationContextID dataContext = context;
    requireSuccess(DIMSE_receiveDataSetInFile(
        handle, DIMSE_NONBLOCKING, local_.timeoutSeconds, &dataContext, stream.get(),
        [](void* callback, unsigned long byteCount) { (*static_cast<decltype(onBytes)*>(callback))(byteCount); },
        &onBytes));
    const auto expectedSize = static_cast<std::uintmax_t>(stream->tell());
    stream.reset();
    if (dataContext != context || file_size(draft.path()) != expectedSize)
        throw Error("%1: cannot be written: %2", directory, message("the received object is incomplete"));
    draft.publish();
    T_DIMSE_C_StoreRSP response = createMessage().msg.CStoreRSP;
    response.DimseStatus = STATUS_Success;
    requireSuccess(DIMSE_sendStoreResponse(handle, context, &request, &response, nullptr));
}

T_DIMSE_Message createMessage(T_DIMSE_Command command) {
    T_DIMSE_Message created;
    std::memset(&created, 0, sizeof created);
    created.CommandField = command;
    return created;
}

void checkTlsSettings(const TlsSettings& settings, T_ASC_NetworkRole role) {
    prepare();
    createTlsLayer(settings, role);
}

void requireSuccess(const OFCondition& condition) {
    if (condition.good())
        return;
    const std::string_view text = condition.text();
    throw Error("the DICOM connection failed (%1)", text.substr(text.rfind('\n') + 1));
}

std::span<const char*> getRadiographClasses() {
    static std::array classes = {UID_DigitalXRayImageStorageForPresentation,
                                 UID_DigitalXRayImageStorageForProcessing,
                                 UID_ComputedRadiographyImageStorage,
                                 UID_SecondaryCaptureImageStorage,
                                 UID_MultiframeGrayscaleByteSecondaryCaptureImageStorage,
                                 UID_MultiframeGrayscaleWordSecondaryCaptureImageStorage};
    return classes;
}

std::span<const char*> getReadableSyntaxes() {
    static std::array syntaxes = {UID_LittleEndianExplicitTransferSyntax,
                                  UID_LittleEndianImplicitTransferSyntax,
                                  UID_JPEGProcess14SV1TransferSyntax,
                                  UID_JPEGProcess14TransferSyntax,
                                  UID_JPEGLSLosslessTransferSyntax,
                                  UID_JPEG2000LosslessOnlyTransferSyntax,
                                  UID_RLELosslessTransferSyntax,
                                  UID_BigEndianExplicitTransferSyntax,
                                  UID_JPEG2000TransferSyntax,
                                  UID_JPEGLSLossyTransferSyntax,
                                  UID_JPEGProcess1TransferSyntax,
                                  UID_JPEGProcess2_4TransferSyntax};
    return syntaxes;
}

} // namespace dicom
} // namespace pantomo
