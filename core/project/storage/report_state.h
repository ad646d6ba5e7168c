#pragma once

#include "core/project/storage/case_reviews.h"

namespace pantomo {

/// How far a radiograph's one report has come, across the layers of all readers.
struct ReportState {
    /// Oldest first: the report's signature, then one for each addendum.
    std::vector<Revision> signatures;
    /// The readers with an unsigned amendment of the last signature, the most recently active first.
    std::vector<std::string> amenders;
    /// Before the first signature: the latest submission of a resident's draft that has not been withdrawn.
    std::optional<Revision> submission;
    /// The reader in whose unsigned amendment the image was flipped or rotated.
    std::optional<std::string> reorientedBy;
    /// The patient's details differ from those at the last signature.
    bool hasIdentityChanged = false;

    bool isSigned() const { return !signatures.empty(); }
    /// Whether the last signature covers the patient and the image as they are now.
    bool isVerified() const { return isSigned() && !hasIdentityChanged && !reorientedBy; }
};

ReportState loadReportState(Project& project, const RadiographRecord& record);

/// The patient's details in the order of field::signedFor: id, name, date of exposure, age, birth date, sex, issuer
/// and accession number.
std::vector<std::string> getIdentityValues(const RadiographRecord& record);
/// The value of field::signedFor.
std::string encodeIdentity(const RadiographRecord& record);
/// A signature of project format 1 has only the first four values.
std::vector<std::string> decodeIdentity(std::string_view text);

/// Text that a reader has typed into the note field of a radiograph and not yet added to the report.
std::string loadPendingNote(const Project& project, Id radiograph, std::string_view person);
/// An empty `text` deletes the entry. Does nothing if the radiograph has been removed.
void savePendingNote(Project& project, Id radiograph, std::string_view person, std::string_view text);

} // namespace pantomo
