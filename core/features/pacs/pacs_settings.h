#pragma once

#include "core/imaging/dicom/network/dicom_receiver.h"
#include "core/project/storage/project.h"

namespace pantomo {

/// A project's DICOM network settings. By default nothing listens, watches or sends.
struct PacsSettings {
    LocalNode local;
    std::vector<DicomPeer> peers;
    ReceiverSettings receiver;
    Path watchedDirectory;
    /// The settings were saved on another computer or for another directory, as with a restored backup. Nothing runs
    /// in the background until they are saved again.
    bool isSuspended = false;

    bool isActive() const { return !isSuspended && (!peers.empty() || !watchedDirectory.empty()); }
    /// An empty `name` selects the only peer. Throws Error if there is no such peer.
    const DicomPeer& getPeer(const std::string& name) const;
};

PacsSettings loadPacsSettings(const Project& project);
/// Throws Error for an invalid value, and then saves nothing.
void savePacsSettings(Project& project, const PacsSettings& settings);

} // namespace pantomo
