#pragma once

#include "core/project/storage/project.h"

namespace pantomo {

/// Stored as numbers, so new ones go at the end.
enum class CaseStatus {
    NotAnalysed,
    NotReviewed,
    InProgress,
    Reviewed, ///< every proposed finding has a verdict
    Signed,
    Submitted, ///< a resident's draft waits for a countersignature
    Amending,  ///< signed, with changes that no addendum covers yet
};

struct WorklistRow {
    Id id = 0;
    std::int64_t stamp = 0; ///< grows with each change to any row
    std::string name;
    std::string patient;
    std::string patientName;
    std::string date;
    CaseStatus status = CaseStatus::NotAnalysed;
    bool doubted = false; ///< the analysis carries a caution
    std::optional<double> uncertainty;
    /// Condition ids, each between spaces: those predicted and not rejected, and those that a person confirmed.
    std::string predicted;
    std::string confirmed;
};

/// A summary of each radiograph that is quick to list. CaseStore and ReviewStore keep it up to date.
class WorklistStore {
public:
    explicit WorklistStore(Project& project) : project_(project) {}

    /// Those that changed after the given stamp, in the order of import.
    std::vector<WorklistRow> rows(std::int64_t afterStamp = 0) const;
    /// Less than the number of rows that a caller holds if radiographs have been removed.
    std::size_t getRowCount() const;
    bool contains(Id radiograph) const;
    void refresh(Id radiograph);

    void saveThumbnail(Id radiograph, Bytes jpeg);
    /// Empty if there is none.
    std::vector<std::uint8_t> thumbnail(Id radiograph) const;

private:
    Project& project_;
};

} // namespace pantomo
