#pragma once

#include "core/base/import_summary.h"
#include "core/base/progress.h"
#include "core/features/study/merge_result.h"
#include "core/features/study/study.h"

namespace pantomo {

/// "NAME.html" for each reader, valid on Windows and distinct on a case-insensitive file system.
std::vector<Path> makeReaderFileNames(const std::vector<StudyReader>& readers);

/// Writes an HTML package if `file` has the extension .html or .htm, and otherwise a desktop package.
void writeReaderPackage(Study& study, Id reader, const Path& file, const Progress& progress = noProgress);

struct PackagesResult {
    std::size_t writtenCount = 0;
    std::vector<std::string> finishedReaders; ///< these two get no package
    std::vector<std::string> readersInWashout;

    std::string describe() const;
};

/// Writes an HTML package for each reader who has unanswered cases; with `group`, only for its members.
PackagesResult writeAllPackages(Study& study, const Path& directory, std::optional<Group> group = {},
                                const Progress& progress = noProgress);

/// Merges an answers file or a desktop package, whichever `file` contains. Errors name the file.
MergeResult mergeReply(Project& project, const Path& file, OnConflict rule = OnConflict::KeepProject);

struct RepliesResult {
    MergeResult total;
    ImportSummary files; ///< a file with a conflict has a warning for it
};

/// Merges every reply in `directory` and its subdirectories, each in its own transaction. A bad file is counted.
RepliesResult mergeReplies(Project& project, const Path& directory, OnConflict rule = OnConflict::KeepProject,
                           const Progress& progress = noProgress);

} // namespace pantomo
