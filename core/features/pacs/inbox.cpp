#include "core/features/pacs/inbox.h"

#include "core/base/folder_walk.h"
#include "core/base/qt/convert.h"
#include "core/features/pacs/send_queue.h"
#include "core/imaging/dicom/network/dicom_client.h"
#include "core/imaging/dicom/read/dicom_header.h"
#include "core/imaging/pixel_digest.h"
#include "core/imaging/radiograph_files.h"

#include <QLockFile>
#include <format>

namespace pantomo {
namespace {

std::vector<Path> listDicomFiles(const Path& directory) {
    std::vector<Path> files;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(directory, missing))
        if (entry.path().extension() == ".dcm")
            files.push_back(entry.path());
    std::ranges::sort(files);
    return files;
}

Path getCauseFile(Path file) {
    return file += ".txt";
}

void rejectFile(const Path& file, std::string cause) {
    const Path target = file.parent_path() / "rejected" / file.filename();
    if (const std::string prefix = toUtf8(file) + ": "; cause.starts_with(prefix))
        cause.erase(0, prefix.size());
    create_directories(target.parent_path());
    writeFile(getCauseFile(target), cause);
    rename(file, target);
}

} // namespace

Path getInboxDirectory(const Project& project) {
    Path directory = project.folder() / "inbox";
    create_directories(directory);
    return directory;
}

ImportSummary importInbox(Project& project, const Progress& progress, const ImportCallbacks& callbacks) {
    const Path directory = project.folder() / "inbox";
    if (listDicomFiles(directory).empty())
        return {};
    QLockFile lock(pathToQt(directory / ".lock"));
    lock.setStaleLockTime(0);
    while (!lock.tryLock(std::chrono::milliseconds(100))) {
        if (lock.error() != QLockFile::LockFailedError)
            throw Error("%1: cannot be written: %2", directory, std::generic_category().message(errno));
        progress(0, 0);
    }
    std::vector<ImportedRadiograph> imported;
    const auto onImported = [&](const ImportedRadiograph& radiograph) {
        imported.push_back(radiograph);
        if (callbacks.onImported)
            callbacks.onImported(radiograph);
    };
    const auto onError = [&](const Path& file, const std::string& text) {
        if (imported.empty() || imported.back().source != file)
            rejectFile(file, text);
        if (callbacks.onError)
            callbacks.onError(file, text);
    };
    ImportSummary summary =
        importRadiographs(project, listDicomFiles(directory), progress, {onImported, onError, callbacks.onConflict});
    Transaction transaction(project.database());
    for (const ImportedRadiograph& radiograph : imported)
        if (!radiograph.duplicate || radiograph.isReassigned)
            SendQueue(project).recordReceivedImage(radiograph.id, getSendingPeerName(radiograph.source));
    transaction.commit();
    for (const ImportedRadiograph& radiograph : imported)
        remove(radiograph.source);
    return summary;
}

std::vector<RejectedFile> listRejectedFiles(const Project& project) {
    std::vector<RejectedFile> rejected;
    for (const Path& file : listDicomFiles(project.folder() / "inbox" / "rejected"))
        rejected.push_back({file, exists(getCauseFile(file)) ? readFile(getCauseFile(file), mebibyte) : ""});
    return rejected;
}

void retryRejectedFile(const Path& file) {
    rename(file, file.parent_path().parent_path() / file.filename());
    remove(getCauseFile(file));
}

void deleteRejectedFile(const Path& file) {
    remove(getCauseFile(file));
    remove(file);
}

ImportSummary retrieveStudy(const Project& project, const PacsSettings& settings, const DicomPeer& peer,
                            const std::string& studyUid, const Progress& progress) {
    if (peer.usesMove && settings.receiver.port == 0)
        throw Error("%1 is retrieved from with C-MOVE, which needs the receiver's port to be set", peer.name);
    const DicomClient client(settings.local, peer, progress);
    ImportSummary summary;
    int objectCount = 0;
    for (const RemoteSeries& series : studyUid.empty() ? std::vector<RemoteSeries>() : client.findSeries(studyUid)) {
        if (dicom::isOtherModality(series.modality))
            summary.add(ImportSummary::Unit::File, ImportSummary::Outcome::Skipped,
                        message("A series of another modality was not retrieved."), series.modality);
        else
            objectCount += client.retrieveSeries(studyUid, series.uid, getInboxDirectory(project));
    }
    if (objectCount == 0)
        throw Error("%1 has no radiograph in the study %2", peer.name, studyUid);
    return summary;
}

std::vector<std::string> findPriorStudies(const DicomClient& client, const RemoteStudy& study) {
    constexpr std::size_t maxPriorCount = 3;
    const Exposure& current = study.exposure;
    std::vector<std::string> uids;
    if (current.patientId.empty() || current.date.empty())
        return uids;
    for (const auto& [uid, exposure, modalities, description] : client.findStudies({.patientId = current.patientId}))
        if (uids.size() < maxPriorCount && !exposure.date.empty() && exposure.date < current.date &&
            isSamePatient(exposure.getIdentity(), current.getIdentity()) &&
            (modalities.contains("PX") || (!description.empty() && description == study.description)))
            uids.push_back(uid);
    return uids;
}

ImportSummary DirectoryWatcher::importNewFiles(Project& project, const Progress& progress,
                                               const ImportCallbacks& callbacks) {
    if (!is_directory(directory_))
        throw Error("%1: the watched directory does not exist", directory_);
    const std::set<std::string> previousCandidates = std::exchange(candidates_, {});
    std::map<Path, std::string> fingerprints;
    const std::vector<Path> files = filesUnder(directory_, [&](const Path& file) {
        std::error_code vanished;
        const std::string state = std::format("{}\n{}\n{}", toUtf8(file), file_size(file, vanished),
                                              last_write_time(file, vanished).time_since_epoch().count());
        if (vanished || handled_.contains(state))
            return false;
        if (!previousCandidates.contains(state)) {
            candidates_.insert(state);
            return false;
        }
        handled_.insert(state);
        // Only a hash is stored, since a path may name the patient. It also keeps an erased image from returning.
        const std::string& fingerprint = fingerprints[file] = computeSha256(state);
        return !project.database().integer("SELECT 1 FROM watched_files WHERE fingerprint = ?", fingerprint) &&
               isRadiographCandidate(file);
    });
    const auto onImported = [&](const ImportedRadiograph& radiograph) {
        project.database().run("INSERT OR IGNORE INTO watched_files VALUES (?)", fingerprints.at(radiograph.source));
        if (callbacks.onImported)
            callbacks.onImported(radiograph);
    };
    return importRadiographs(project, files, progress, {onImported, callbacks.onError, callbacks.onConflict});
}

} // namespace pantomo
