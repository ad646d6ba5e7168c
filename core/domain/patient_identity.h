#pragma once

#include <string>

namespace pantomo {

/// Who a radiograph belongs to. Unknown parts are empty.
struct PatientIdentity {
    std::string id;
    std::string issuer; ///< the authority that assigned `id`
    std::string name;
    std::string birthDate; ///< YYYY-MM-DD

    bool isEmpty() const { return id.empty() && name.empty(); }
    /// The key that groups a patient's radiographs: the id with its issuer. Empty if there is no id.
    std::string getKey() const;
    /// The known parts, for a message.
    std::string formatText() const;
    bool operator==(const PatientIdentity&) const = default;
};

/// Whether a part that both identities state differs. Names are compared without case, accents and punctuation; one
/// may omit trailing components or abbreviate them to initials.
bool areContradictory(const PatientIdentity& first, const PatientIdentity& second);

/// Whether both have the same id and nothing contradicts it. With equal birth dates the names may differ. If only one
/// states an issuer, the name or the birth date must confirm the match.
bool isSamePatient(const PatientIdentity& first, const PatientIdentity& second);

} // namespace pantomo
