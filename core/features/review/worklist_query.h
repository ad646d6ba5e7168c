#pragma once

#include "core/project/storage/case_worklist.h"

namespace pantomo {

enum class WorklistOrder { Imported, Newest, Name, Uncertainty, DateDescending, DateAscending, Patient };

/// Which radiographs to list, and how. Empty parts let everything through.
struct WorklistQuery {
    std::string text; ///< words that must all occur in the file's name, the patient or the date, in any case
    std::optional<CaseStatus> status;
    std::string condition; ///< predicted and not rejected, or confirmed
    WorklistOrder order = WorklistOrder::Imported;
    bool unaided = false; ///< what the model predicts must play no part
    Id kept = 0;          ///< listed even if it no longer matches, since it is being worked on
};

/// Places in `rows`, which are in the order of import.
std::vector<std::size_t> selectRows(const std::vector<WorklistRow>& rows, const WorklistQuery& query);

std::string describe(CaseStatus status);

} // namespace pantomo
