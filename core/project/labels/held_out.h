#pragma once

#include "core/project/storage/case_store.h"
#include <set>

namespace pantomo {

inline bool isHeldOut(const RadiographRecord& record) {
    return record.split == "validation" || record.split == "test";
}

/// Without any radiograph of a patient who has one in the validation or test split.
inline std::vector<RadiographRecord> withoutHeldOutPatients(std::vector<RadiographRecord> records) {
    std::set<std::string> patients;
    for (const RadiographRecord& record : records)
        if (isHeldOut(record))
            patients.insert(record.getPatientKey());
    std::erase_if(records, [&](const RadiographRecord& record) {
        return isHeldOut(record) || patients.contains(record.getPatientKey());
    });
    return records;
}

} // namespace pantomo
