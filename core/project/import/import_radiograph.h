#pragma once

#include "core/base/import_summary.h"
#include "core/base/message.h"
#include "core/base/progress.h"
#include "core/domain/patient_identity.h"
#include "core/project/storage/project.h"

namespace pantomo {

struct ImportedRadiograph {
    Id id = 0;
    bool duplicate = false; ///< the project already had these pixels, and nothing was added
    bool mirrored = false;  ///< the source file's orientation tag mirrors it
    Path source;
    bool isReassigned = false;
    bool isWithheld = false; ///< see RadiographRecord
};

/// The project has the pixels of `file` under another patient.
class PatientConflict : public Error {
public:
    PatientConflict(const Path& file, Id radiograph, const PatientIdentity& stored, const PatientIdentity& incoming);

    Path file;
    Id radiograph;
    PatientIdentity stored;
    PatientIdentity incoming;
};

/// Checks the image, copies it into the project and records it. Throws PatientConflict, or Error with the file's name
/// and the cause.
ImportedRadiograph importRadiograph(Project& project, const Path& file);

/// The callbacks of importRadiographs(), which run on the calling thread. Each is optional.
struct ImportCallbacks {
    /// Runs once the radiograph is on disk. An exception from it goes to `onError`.
    std::function<void(const ImportedRadiograph&)> onImported;
    /// Receives a message that names the file and the cause.
    std::function<void(const Path&, const std::string&)> onError;
    /// Returns true to move the stored radiograph, with its work, to the incoming patient; otherwise the file fails.
    /// It runs inside a transaction, so it must not wait for the user.
    std::function<bool(const PatientConflict&)> onConflict;
};

/// Imports `files` in order. Worker threads decode and copy them, and each batch is flushed to disk once.
ImportSummary importRadiographs(Project& project, const std::vector<Path>& files, const Progress& progress,
                                const ImportCallbacks& callbacks);

/// The counts of added and duplicate radiographs in one line.
std::string formatImportCounts(const ImportSummary& summary);

} // namespace pantomo
