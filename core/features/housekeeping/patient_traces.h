#pragma once

#include "core/domain/patient_identity.h"

#include <QRegularExpression>
#include <vector>

namespace pantomo {

/// Recognises a patient in free text: by the first two components of a name, next to each other in either order, or
/// by an id as a whole word. A short or purely numeric id of under six digits is ignored, as is a single name, since
/// they occur in other patients' text by chance.
class PatientTraces {
public:
    explicit PatientTraces(const std::vector<PatientIdentity>& identities);

    bool occurIn(const std::string& text) const;

private:
    QRegularExpression pattern_;
};

} // namespace pantomo
