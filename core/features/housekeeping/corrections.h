#pragma once

#include "core/project/storage/case_store.h"

/// Corrections of a stored radiograph. Each is one transaction, and throws Error with the cause.
namespace pantomo {

/// Moves a radiograph, with its teeth and findings, to `patient`. If the project knows that id, empty parts of
/// `patient` and an empty `sex` are taken from its records, and contradicting ones are refused. The order details of
/// the former patient (accession number, referrer and indication) are dropped.
void reassignRadiograph(Project& project, Id radiograph, const PatientIdentity& patient, const std::string& sex = {});

/// Flips or rotates the image with every outline, measurement and heat map on it. Teeth and their findings are
/// renumbered so that their quadrants match the new image; labels from written reports keep their numbers. The
/// stored file's bytes do not change. A signed report must be under amendment.
void reorientRadiograph(Project& project, Id radiograph, const Orientation& orientation);

/// Records that the image was checked for burned-in text, which releases it to de-identified outputs with
/// `maskedAreas` blanked.
void releaseRadiograph(Project& project, Id radiograph, const std::vector<Box>& maskedAreas);

} // namespace pantomo
