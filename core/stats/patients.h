#pragma once

#include "core/base/message.h"
#include "core/stats/ratings.h"

#include <set>

namespace pantomo {

/// The same for cases that are resampled together. A case with no patient stands alone.
using PatientKey = std::pair<bool, std::string_view>;

inline PatientKey patientOf(const RatedCase& item) {
    return {item.patient.empty(), item.patient.empty() ? item.name : item.patient};
}

/// With fewer, the bootstrap sees too little variation, and its intervals support no verdict.
inline constexpr std::size_t enoughPatients = 10;

/// The warning for so many patients, if they are too few.
inline std::optional<std::string> fewPatients(std::size_t patients) {
    if (patients >= enoughPatients)
        return std::nullopt;
    return patients > 1 ? message("Only %1 patients: the intervals are too narrow", patients)
                        : message("One patient: no intervals");
}

/// It stops counting at enoughPatients.
inline std::size_t countPatients(const Ratings& ratings) {
    std::set<PatientKey> seen;
    for (auto item = ratings.cases().begin(); item != ratings.cases().end() && seen.size() < enoughPatients; ++item)
        seen.insert(patientOf(*item));
    return seen.size();
}

} // namespace pantomo
