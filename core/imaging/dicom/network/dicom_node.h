#pragma once

#include "core/base/files.h"

namespace pantomo {

/// PEM files. A peer is trusted if its certificate is in `trustedCertificates` or is signed by one that is, and
/// is issued to the peer's host or certificateName.
struct TlsSettings {
    Path certificate;
    Path privateKey;
    Path trustedCertificates;
};

/// This computer as a DICOM application entity.
struct LocalNode {
    std::string aeTitle = "PANTOMO";
    TlsSettings tls;
    int timeoutSeconds = 30;
    int maxObjectMebibytes = 128; ///< the largest object that is received
};

/// Another DICOM application entity, such as a PACS or an X-ray unit.
struct DicomPeer {
    std::string name; ///< ASCII letters, digits, hyphens and underscores
    std::string aeTitle;
    std::string host;
    int port = 104;
    bool usesTls = false;
    bool usesMove = false;       ///< retrieves with C-MOVE to the receiver, not with C-GET
    std::string certificateName; ///< the name that its TLS certificate must have; empty for `host`
};

/// The name of the peer that `file` came from, if the network code stored it; otherwise empty.
std::string getSendingPeerName(const Path& file);

} // namespace pantomo
