#pragma once

#include "core/features/study/web/reading_service.h"

namespace pantomo {

struct StudyServerOptions {
    /// The browser keeps unsent answers by origin, so the port should be the same after a restart.
    static constexpr int defaultPort = 8642;

    HttpOptions http{.port = defaultPort};
    TeachingPageRenderer renderTeachingPage; ///< empty unless the coordinator shares the feedback
};

/// Serves the reading page of one study from construction to destruction.
class StudyServer {
public:
    StudyServer(const Path& projectDirectory, Id study, const StudyServerOptions& options);

    const std::string& getOrigin() const { return http_.getOrigin(); }
    /// Empty without TLS.
    const std::string& getFingerprint() const { return fingerprint_; }
    /// Sentences on who can reach the server and whether the links are encrypted.
    std::string describeSecurity() const;

private:
    bool isLoopback_;
    std::string fingerprint_;
    ReadingService service_;
    HttpServer http_;
};

/// loadOrCreateTlsIdentity() in the user's data directory, which keeps the private key out of projects and backups.
TlsIdentity getSelfSignedIdentity(const std::string& address);

} // namespace pantomo
