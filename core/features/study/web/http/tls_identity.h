#pragma once

#include "core/base/files.h"

namespace pantomo {

struct TlsIdentity {
    std::string certificatePem; ///< the server's certificate, optionally followed by its chain
    std::string privateKeyPem;
};

TlsIdentity readTlsIdentity(const Path& certificateFile, const Path& privateKeyFile);

/// A self-signed P-256 certificate for the IP `address`. It is kept in `directory`, readable only by its owner, and
/// reused until 30 days before it expires, so that readers accept it once.
TlsIdentity loadOrCreateTlsIdentity(const Path& directory, const std::string& address);

/// SHA-256 of the first certificate, as browsers display it. Throws Error if there is none.
std::string getCertificateFingerprint(const TlsIdentity& identity);

} // namespace pantomo
