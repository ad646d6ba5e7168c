#pragma once

#include "core/formats/annotations/class_names.h"

/// A ClassMapping as a table with the columns `class` and `meaning`.
namespace pantomo {

/// A meaning is a tooth ("36", "36 implant"), a condition's id or name, both ("caries 36"), "skip", "new" or
/// "new: NAME". An empty one leaves the class to its name. Throws Error with the line of a bad row.
ClassMapping readClassTable(const Path& file, const ConditionCatalog& catalog);

/// CSV with a further column `count`, which readClassTable() accepts.
std::string formatClassTable(const std::vector<ClassRow>& rows);

/// The class name without the "NN" of a group and without a leading class code.
std::string suggestConditionName(const std::string& className);

} // namespace pantomo
