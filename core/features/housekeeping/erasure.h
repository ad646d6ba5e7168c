#pragma once

#include "core/project/storage/case_store.h"
#include "core/project/storage/output_log.h"

namespace pantomo {

/// What an erasure will delete. Planning changes nothing.
struct ErasurePlan {
    /// Set when a whole patient is erased; then their traces outside `radiographs` go too.
    std::optional<PatientIdentity> patient;
    std::vector<RadiographRecord> radiographs;
    /// Radiographs that now belong to another patient, but whose stored file still names this one.
    std::vector<RadiographRecord> reassignedRadiographs;
    std::vector<Id> reports;
    std::vector<Path> inboxFiles; ///< received, and not imported
    std::size_t studyCaseCount = 0;
    std::size_t trainingRunCount = 0; ///< the runs that lose their copy of the training data
    /// The copies outside the project, which Pantomo cannot change.
    std::vector<LoggedOutput> outputs;

    /// The deletions, one to a line.
    std::string formatText() const;
};

/// `issuer` may be omitted unless `patientId` occurs under several. Throws Error if nothing of the patient is found.
ErasurePlan planPatientErasure(Project& project, const std::string& patientId,
                               const std::optional<std::string>& issuer = {});
ErasurePlan planRadiographRemoval(Project& project, const std::vector<Id>& radiographs);

/// Deletes the records in one transaction, then the files, and rewrites the database so that no free page or log keeps
/// a byte of them. Returns a report that names the copies which remain. It cannot be undone.
std::string executeErasure(Project& project, const ErasurePlan& plan);

/// Completes an erasure that was interrupted after its records were deleted. Returns whether there was one.
bool finishPendingErasure(Project& project);

} // namespace pantomo
