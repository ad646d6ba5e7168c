#pragma once

#include "core/domain/tooth_id.h"
#include "core/features/pacs/pacs_settings.h"

#include <stop_token>

namespace pantomo {

struct QueueEntry {
    enum class State { Queued, Sent, Cancelled };

    Id id = 0;
    Id radiograph = 0;
    std::string patient;
    std::string peer;
    std::string kind; ///< "image", "seg", "report" or "findings"
    State state = State::Queued;
    int attemptCount = 0;
    std::string lastError;

    std::string getKindName() const;
    std::string getStateName() const;
};

/// How far the latest signature of a report has come on its way to a peer.
struct ReportDelivery {
    enum class State { NotSent, Waiting, Failed, Sent };

    State state = State::NotSent;
    std::string peer;
};

/// The DICOM objects that wait to be sent, stored whole in the project. An object leaves the queue only when its peer
/// has confirmed it, and a repeated attempt has the same UIDs, so an interruption loses and duplicates nothing. A
/// change of the radiograph's patient or orientation cancels its waiting objects.
class SendQueue {
public:
    explicit SendQueue(Project& project) : project_(project) {}

    /// Queues the radiograph's signed report as PDF, structured report and segmentation, with the image unless it came
    /// from `peer`. Objects that `peer` has confirmed are skipped unless `resend`. Returns the number of objects now
    /// waiting. Throws Error unless the report is signed for its current patient. Needs a QGuiApplication.
    int addReport(Id radiograph, const DicomPeer& peer, Notation notation, bool resend = false);
    /// Records that `peer` holds the image of `radiograph`.
    void recordReceivedImage(Id radiograph, const std::string& peerName);

    /// All waiting entries, then the latest `maxFinishedCount` others.
    std::vector<QueueEntry> getEntries(int maxFinishedCount = 200) const;
    /// `signature` is the id of the revision that holds the report's latest signature.
    ReportDelivery getDelivery(Id radiograph, Id signature) const;
    /// Whether any peer has confirmed a report of the radiograph, with any signature.
    bool hasSentReport(Id radiograph) const;
    int getWaitingCount() const;
    int getFailedCount() const;
    /// Makes every waiting entry due now.
    void retryNow();
    void cancel(Id entry);

    /// Tries each due entry once and returns the number sent. After a failure, which goes to `onError`, the entry is
    /// due again in 5 seconds, doubling up to 10 minutes.
    int sendDueEntries(const PacsSettings& settings, const Failed& onError, const std::stop_token& stop = {});

private:
    void recordFailure(Id entry, const std::string& cause);

    Project& project_;
};

} // namespace pantomo
