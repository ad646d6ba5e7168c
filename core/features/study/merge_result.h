#pragma once

#include "core/base/message.h"
#include "core/features/study/study_events.h"

#include <vector>

namespace pantomo {

enum class OnConflict { KeepProject, TakeNew };

/// What came of bringing answers from outside into a study. Counted in cases.
struct MergeResult {
    int added = 0;
    int revised = 0; ///< changed or completed by the reader since the last merge
    int known = 0;
    std::vector<std::string> conflicts; ///< a sentence for each
    int withdrawn = 0;                  ///< answers to cases that are no longer in the study

    void addConflict(std::string_view reader, std::string_view caseCode, OnConflict rule) {
        conflicts.push_back(
            rule == OnConflict::KeepProject
                ? message("'%1' has another answer to case %2 in the project, which was kept.", reader, caseCode)
                : message("'%1' had another answer to case %2 in the project, which was replaced.", reader, caseCode));
    }
    bool changesAnything(OnConflict rule) const {
        return added + revised > 0 || (rule == OnConflict::TakeNew && !conflicts.empty());
    }
    std::string summary() const { return describeStudyEvent(getEvent()); }
    LogEvent getEvent() const {
        const LogEvent counts = makeEvent("merge_counts", added, revised, known, conflicts.size());
        return withdrawn == 0 ? counts : makeSequence({counts, makeEvent("withdrawn_count", withdrawn)});
    }
};

} // namespace pantomo
