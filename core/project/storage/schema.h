#pragma once

namespace pantomo {

/// The SQL that creates each part of a new project's database, in the order in which it runs.
extern const char* const caseSchema;
extern const char* const studySchema;
extern const char* const reportSchema;

} // namespace pantomo
