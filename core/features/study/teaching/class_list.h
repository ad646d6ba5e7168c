#pragma once

#include "core/base/import_summary.h"
#include "core/features/study/study.h"

namespace pantomo {

struct ClassListEntry {
    std::string name;      ///< empty if the row has none
    std::string studentId; ///< or e-mail address; only used to tell equal names apart
    int line = 0;
};

/// Reads a spreadsheet or a text file. With a header row, the names come from a column such as "Name", or from "First
/// name" and "Last name". Without one, each row is one name. Throws Error if the file is unreadable or has no rows.
std::vector<ClassListEntry> readClassList(const Path& file);
/// The same for pasted text.
std::vector<ClassListEntry> parseClassList(std::string_view text);

/// Adds the entries as students, in one transaction. A name that the study already has is skipped, so a list can be
/// added again. Equal names in the list get their student ids appended, and fail if they have none.
ImportSummary addClass(Study& study, const std::vector<ClassListEntry>& entries);

} // namespace pantomo
