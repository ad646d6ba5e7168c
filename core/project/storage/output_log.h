#pragma once

#include "core/project/storage/project.h"

/// The copies of patient data that left a project. Erasing a patient lists them, since it cannot change them.
namespace pantomo {

struct LoggedOutput {
    std::string kind; ///< such as "backup", "coco" or "pacs"
    std::string location;
    std::string time; ///< of the last write, in UTC as ISO 8601
};

/// Call it before writing a backup, export or package. It does nothing in a project that cannot be written.
void recordOutput(Project& project, std::string_view kind, const Path& path);

/// The outputs written since `radiograph` was imported, oldest first.
std::vector<LoggedOutput> getOutputsSinceImport(const Project& project, Id radiograph);

} // namespace pantomo
