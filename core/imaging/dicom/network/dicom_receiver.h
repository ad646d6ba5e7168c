#pragma once

#include "core/base/progress.h"
#include "core/imaging/dicom/network/dicom_node.h"

#include <memory>
#include <vector>

namespace pantomo {

struct ReceiverSettings {
    int port = 0; ///< 0 turns the receiver off
    /// The IPv4 address to listen on. If empty, it is the loopback address while all peers are on this computer, and
    /// otherwise every address.
    std::string address;
    int maxConnectionCount = 4; ///< further connections wait
};

/// A storage SCP for radiographs on threads of its own, from construction to destruction. It serves a connection only
/// if the address and the calling AE title are those of one of `peers`, over TLS if that peer uses TLS.
class DicomReceiver {
public:
    /// Each object is confirmed once it is on disk in `directory`; then `onStored` is called. Both callbacks run on
    /// the receiver's threads. Throws Error if the port cannot be opened.
    DicomReceiver(const LocalNode& local, const ReceiverSettings& settings, const std::vector<DicomPeer>& peers,
                  const Path& directory, std::function<void()> onStored, Failed onError);
    ~DicomReceiver();

private:
    class Server;
    std::unique_ptr<Server> server_;
};

} // namespace pantomo
