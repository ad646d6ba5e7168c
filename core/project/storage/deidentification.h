#pragma once

#include "core/imaging/radiograph.h"
#include "core/project/storage/case_store.h"

/// The rule for burned-in annotation, which every de-identified picture obeys.
namespace pantomo {

/// Why a radiograph with RadiographRecord::isWithheld() is left out, and how to release it.
std::string getWithheldReason();

/// The record's image with its masked areas blanked and without the patient's details. Throws Error with
/// getWithheldReason() if the record is withheld.
Radiograph loadDeidentifiedRadiograph(const RadiographRecord& record);

} // namespace pantomo
