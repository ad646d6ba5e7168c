#pragma once

#include "core/base/message.h"
#include "core/base/progress.h"
#include "core/domain/exposure.h"
#include "core/imaging/dicom/network/dicom_node.h"

#include <stop_token>
#include <vector>

namespace pantomo {

/// Empty fields match everything.
struct StudyQuery {
    std::string patientId;
    std::string patientName; ///< the start of the name; spaces and commas match any text
    std::string accessionNumber;
    std::string firstDate; ///< YYYY-MM-DD
    std::string lastDate;
    std::string studyUid;
};

struct RemoteStudy {
    std::string uid;
    Exposure exposure;
    std::string modalities;
    std::string description;
};

struct RemoteSeries {
    std::string uid;
    std::string modality;
};

/// The peer was reached but does not take this particular object.
class ObjectRefusedError : public Error {
public:
    using Error::Error;
};

/// The requesting side of DICOM's network services. Each call opens an association of its own, blocks, and throws
/// Error with the cause. While it waits it calls `progress`, which may throw Cancelled; a request on `stop` makes it
/// fail at once.
class DicomClient {
public:
    static constexpr std::size_t maxMatchCount = 1000;

    DicomClient(LocalNode local, DicomPeer peer, Progress progress = noProgress, std::stop_token stop = {});

    void sendEcho() const;
    /// The latest study comes first. Throws Error for more than maxMatchCount matches.
    std::vector<RemoteStudy> findStudies(const StudyQuery& query) const;
    std::vector<RemoteSeries> findSeries(const std::string& studyUid) const;
    /// With C-GET the objects are stored in `directory`; with C-MOVE the peer sends them to the receiver instead.
    /// Returns their count, and throws Error unless all arrived.
    int retrieveSeries(const std::string& studyUid, const std::string& seriesUid, const Path& directory) const;
    /// `bytes` is a DICOM file. It is decompressed if the peer does not accept its transfer syntax.
    void storeObject(std::string_view bytes) const;

private:
    class Session;

    LocalNode local_;
    DicomPeer peer_;
    Progress progress_;
    std::stop_token stop_;
};

} // namespace pantomo
