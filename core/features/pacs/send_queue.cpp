#include "core/features/pacs/send_queue.h"

#include "core/features/review/export/dicom_objects.h"
#include "core/imaging/dicom/network/dicom_client.h"
#include "core/imaging/dicom/read/dicom_reader.h"
#include "core/imaging/image_header.h"

namespace pantomo {
namespace {

/// The project setting that holds the revision id of the radiograph's last queued signature.
std::string getQueuedSignatureKey(Id radiograph) {
    return "pacs_queued_signature/" + std::to_string(radiograph);
}

} // namespace

std::string QueueEntry::getKindName() const {
    return kind == "image"    ? message("Image")
           : kind == "seg"    ? message("Segmentation")
           : kind == "report" ? message("Report (PDF)")
                              : message("Structured report");
}

std::string QueueEntry::getStateName() const {
    if (state == State::Queued)
        return attemptCount == 0 ? message("Waiting") : message("Failed; will be retried");
    return state == State::Sent ? message("Sent") : message("Cancelled");
}

int SendQueue::addReport(Id radiograph, const DicomPeer& peer, Notation notation, bool resend) {
    const CaseDocument document(project_, radiograph, {}, CaseDocument::Mode::Export);
    const RadiographRecord& record = document.record();
    if (!document.isVerified())
        throw Error("%1: only a report that is signed for its current patient and image can be sent", record.name);
    if (record.patient.empty())
        throw Error("%1: a PACS needs a patient id to file the report under", record.name);
    std::vector kinds{DicomKind::Pdf, DicomKind::StructuredReport};
    if (!document.getReportedTeeth().teeth.empty())
        kinds.push_back(DicomKind::Segmentation);
    std::vector<DicomObject> objects = createDicomObjects(project_, document, kinds, notation);
    if (objects.size() == kinds.size())
        objects.push_back({"-image.dcm", readFile(record.file, largestImageFile)});
    std::ranges::rotate(objects, objects.end() - 1); // the other objects refer to the image

    Database& database = project_.database();
    Transaction transaction(database);
    if (const RadiographRecord current = CaseStore(project_).radiograph(radiograph);
        current.getExposure() != record.getExposure() || current.file != record.file)
        throw Error("%1: only a report that is signed for its current patient and image can be sent", record.name);
    int waitingCount = 0;
    for (const auto& [suffix, bytes] : objects) {
        const std::string kind = suffix.substr(1, suffix.find('.') - 1);
        const std::string uid = readInstanceUid(bytes);
        // The radiograph is part of the test, since sloppy sources give different images one UID.
        database.run("DELETE FROM pacs_queue WHERE peer = ? AND instance_uid = ? AND "
                     "(state = 'cancelled' OR (state = 'sent' AND (? OR radiograph != ?)))",
                     peer.name, uid, resend, radiograph);
        if (!database.integer("SELECT 1 FROM pacs_queue WHERE peer = ? AND instance_uid = ?", peer.name, uid)) {
            const Id entry =
                database.insert("INSERT INTO pacs_queue (radiograph, peer, kind, instance_uid) VALUES (?, ?, ?, ?)",
                                radiograph, peer.name, kind, uid);
            database.run("INSERT INTO pacs_payloads VALUES (?, ?)", entry,
                         Bytes(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
        }
        if (database.integer("UPDATE pacs_queue SET next_attempt = 0 WHERE peer = ? AND instance_uid = ? AND "
                             "state = 'queued' RETURNING id",
                             peer.name, uid))
            ++waitingCount;
    }
    project_.setSetting(getQueuedSignatureKey(radiograph), std::to_string(document.getSignatures().back().id));
    transaction.commit();
    return waitingCount;
}

void SendQueue::recordReceivedImage(Id radiograph, const std::string& peerName) {
    const Path file = CaseStore(project_).radiograph(radiograph).file;
    if (imageFormatOfFile(file) == ImageFormat::Dicom)
        project_.database().run("INSERT OR IGNORE INTO pacs_queue (radiograph, peer, kind, instance_uid, state) "
                                "VALUES (?, ?, 'received', ?, 'sent')",
                                radiograph, peerName, summariseDicom(file).instanceUid);
}

std::vector<QueueEntry> SendQueue::getEntries(int maxFinishedCount) const {
    std::vector<QueueEntry> entries;
    for (auto row = project_.database().query(
             "SELECT q.id, radiograph, trim(patient_name || ' ' || patient), peer, kind, "
             "CASE state WHEN 'queued' THEN 0 WHEN 'sent' THEN 1 ELSE 2 END, attempt_count, last_error "
             "FROM pacs_queue q JOIN radiographs r ON r.id = radiograph WHERE kind != 'received' "
             "ORDER BY state != 'queued', q.id DESC LIMIT ?",
             getWaitingCount() + maxFinishedCount);
         row.next();)
        entries.push_back({row.integer(0), row.integer(1), row.text(2), row.text(3), row.text(4),
                           static_cast<QueueEntry::State>(row.integer(5)), row.smallInteger(6), row.text(7)});
    return entries;
}

ReportDelivery SendQueue::getDelivery(Id radiograph, Id signature) const {
    using State = ReportDelivery::State;
    if (project_.setting(getQueuedSignatureKey(radiograph)) != std::to_string(signature))
        return {};
    // A waiting object takes precedence over the latest PDF.
    auto row = project_.database().query("SELECT peer, state, attempt_count FROM pacs_queue WHERE radiograph = ? AND "
                                         "(state = 'queued' OR kind = 'report') "
                                         "ORDER BY state = 'queued' DESC, id DESC",
                                         radiograph);
    if (!row.next() || row.text(1) == "cancelled")
        return {};
    return {row.text(1) == "sent" ? State::Sent : row.integer(2) > 0 ? State::Failed : State::Waiting, row.text(0)};
}

bool SendQueue::hasSentReport(Id radiograph) const {
    return project_.database()
        .integer("SELECT 1 FROM pacs_queue WHERE radiograph = ? AND kind = 'report' AND state = 'sent'", radiograph)
        .has_value();
}

int SendQueue::getWaitingCount() const {
    return static_cast<int>(project_.database().integer("SELECT count(*) FROM pacs_payloads").value_or(0));
}

int SendQueue::getFailedCount() const {
    return static_cast<int>(
        project_.database()
            .integer("SELECT count(*) FROM pacs_payloads JOIN pacs_queue ON id = entry WHERE attempt_count > 0")
            .value_or(0));
}

void SendQueue::retryNow() {
    project_.database().run("UPDATE pacs_queue SET next_attempt = 0 WHERE state = 'queued'");
}

void SendQueue::cancel(Id entry) {
    project_.database().run("UPDATE pacs_queue SET state = 'cancelled' WHERE id = ? AND state = 'queued'", entry);
}

void SendQueue::recordFailure(Id entry, const std::string& cause) {
    project_.database().run("UPDATE pacs_queue SET next_attempt = unixepoch() + min(600, 5 << min(attempt_count, 7)), "
                            "attempt_count = attempt_count + 1, last_error = ? WHERE id = ? AND state = 'queued'",
                            cause, entry);
}

int SendQueue::sendDueEntries(const PacsSettings& settings, const Failed& onError, const std::stop_token& stop) {
    Database& database = project_.database();
    std::vector<std::pair<Id, std::string>> dueEntries;
    for (auto row = database.query("SELECT id, peer FROM pacs_payloads CROSS JOIN pacs_queue ON id = entry "
                                   "WHERE next_attempt <= unixepoch() ORDER BY entry");
         row.next();)
        dueEntries.emplace_back(row.integer(0), row.text(1));
    const auto loadPayload = [&](Id entry) {
        auto row = database.query("SELECT content FROM pacs_payloads WHERE entry = ?", entry);
        return row.next() ? row.text(0) : std::string();
    };
    std::map<std::string, std::string> unreachablePeers;
    int sentCount = 0;
    for (const auto& [entry, peer] : dueEntries) {
        if (unreachablePeers.contains(peer)) {
            recordFailure(entry, unreachablePeers.at(peer));
            continue;
        }
        const std::string payload = loadPayload(entry);
        if (payload.empty())
            continue; // it was cancelled, or sent by another program, meanwhile
        try {
            DicomClient(settings.local, settings.getPeer(peer), noProgress, stop).storeObject(payload);
        } catch (const Error& error) {
            if (stop.stop_requested())
                break;
            if (dynamic_cast<const ObjectRefusedError*>(&error) == nullptr)
                unreachablePeers[peer] = error.what();
            recordFailure(entry, error.what());
            onError(message("Sending to %1 failed and stays queued: %2", peer, error.what()));
            continue;
        }
        database.run("UPDATE pacs_queue SET state = 'sent', last_error = '' WHERE id = ?", entry);
        ++sentCount;
    }
    return sentCount;
}

} // namespace pantomo
