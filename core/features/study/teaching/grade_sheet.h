#pragma once

#include "core/features/study/teaching/class_results.h"
#include "core/formats/documents/table.h"

namespace pantomo {

/// A row for each student: cases answered, mean MCC, and sensitivity and specificity over all conditions.
ResultTable makeGradeTable(const ClassResults& results);

/// Writes grades.xlsx, grades.csv, grades-by-condition.csv and hardest-cases.html, and logs the access if the study is
/// open. Returns makeGradeTable().
ResultTable writeGradeSheet(Study& study, const Path& directory);

} // namespace pantomo
