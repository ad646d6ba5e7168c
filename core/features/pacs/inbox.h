#pragma once

#include "core/features/pacs/pacs_settings.h"
#include "core/imaging/dicom/network/dicom_client.h"
#include "core/project/import/import_radiograph.h"

#include <set>

namespace pantomo {

/// The directory in which received objects wait until they are imported. It is created if need be.
Path getInboxDirectory(const Project& project);

/// Imports the waiting objects and deletes each once it is in the project. One that cannot be imported is kept, with
/// its cause, among the rejected files.
ImportSummary importInbox(Project& project, const Progress& progress, const ImportCallbacks& callbacks);

struct RejectedFile {
    Path file;
    std::string cause;
};
std::vector<RejectedFile> listRejectedFiles(const Project& project);
/// Moves a rejected file back to the inbox.
void retryRejectedFile(const Path& file);
void deleteRejectedFile(const Path& file);

/// Retrieves the study's radiographs into the inbox; series of other modalities are counted as skipped. For a peer
/// that uses C-MOVE, a receiver must be running. Call importInbox() afterwards.
ImportSummary retrieveStudy(const Project& project, const PacsSettings& settings, const DicomPeer& peer,
                            const std::string& studyUid, const Progress& progress);

/// The UIDs of the patient's three latest studies on the peer that precede `study` and are panoramic: they have the
/// modality PX, or the description of `study`. Empty if the study has no patient id or no date.
std::vector<std::string> findPriorStudies(const DicomClient& client, const RemoteStudy& study);

/// Imports the images that appear in a directory or below it, each once, and never changes them.
class DirectoryWatcher {
public:
    explicit DirectoryWatcher(Path directory) : directory_(std::move(directory)) {}

    /// Imports the new files whose size and time have not changed since the previous call. A file that fails is tried
    /// again when it changes, or by the next DirectoryWatcher.
    ImportSummary importNewFiles(Project& project, const Progress& progress, const ImportCallbacks& callbacks);

private:
    Path directory_;
    std::set<std::string> candidates_;
    std::set<std::string> handled_;
};

} // namespace pantomo
