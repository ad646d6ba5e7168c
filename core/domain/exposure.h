#pragma once

#include "core/domain/patient_identity.h"

#include <optional>

namespace pantomo {

/// What an image file says of the patient and the examination. It identifies the patient. Unknown parts are empty.
struct Exposure {
    std::string patientId;
    std::string patientName; ///< with spaces between its components
    std::string date;        ///< YYYY-MM-DD
    std::optional<int> age;  ///< whole years at the exposure
    std::string issuer;      ///< of `patientId`
    std::string birthDate;   ///< YYYY-MM-DD
    std::string sex;         ///< "M", "F" or "O"
    std::string accessionNumber;
    std::string referrer;
    std::string indication;
    std::string dicomName; ///< `patientName` as a DICOM PN value, such as "Alves^Maria"

    PatientIdentity getIdentity() const { return {patientId, issuer, patientName, birthDate}; }
    bool operator==(const Exposure&) const = default;
};

} // namespace pantomo
