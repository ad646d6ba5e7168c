#include "core/features/study/web/study_server.h"

#include "core/base/qt/convert.h"

#include <QStandardPaths>

namespace pantomo {

StudyServer::StudyServer(const Path& projectDirectory, Id study, const StudyServerOptions& options)
    : isLoopback_(isLoopbackAddress(options.http.address)),
      fingerprint_(options.http.tlsIdentity ? getCertificateFingerprint(*options.http.tlsIdentity) : std::string()),
      service_(projectDirectory, study, options.renderTeachingPage),
      http_(options.http, [this](const HttpRequest& request) { return service_.handleRequest(request); }) {}

std::string StudyServer::describeSecurity() const {
    const std::string scope = isLoopback_ ? message("Only this computer can reach %1.", getOrigin())
                                          : message("Devices on this network can reach %1.", getOrigin());
    if (!fingerprint_.empty())
        return scope + ' ' +
               message("These links are encrypted. If a browser warns about the certificate, its SHA-256 fingerprint "
                       "must be %1.",
                       fingerprint_);
    return scope + ' ' +
           (isLoopback_ ? message("These links are not encrypted.")
                        : message("These links are not encrypted: others on the network may be able to read the "
                                  "links, the images and the answers."));
}

TlsIdentity getSelfSignedIdentity(const std::string& address) {
    const Path dataDirectory = pathFromQt(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation));
    return loadOrCreateTlsIdentity(dataDirectory / "Pantomo" / "tls", address);
}

} // namespace pantomo
