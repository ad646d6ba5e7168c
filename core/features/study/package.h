#pragma once

#include "core/base/progress.h"
#include "core/features/study/merge_result.h"
#include "core/features/study/reading.h"
#include "core/project/storage/study_package.h"

namespace pantomo {

inline constexpr std::string_view packageExtension = ".pantomo-reader";

/// Throws Error if the study is closed or has no images, or if `reading` is in a washout.
void requirePackableSession(const Study& study, const Reading& reading);

/// Writes the reader's current session: its images under random ids, with the conditions to look for. It never
/// replaces a package that holds answers.
void writePackage(Study& study, Id reader, const Path& file, const Progress& progress = noProgress);

/// Reads and answers inside a package, with no project. Practice cases give no feedback there, since a package holds
/// no labels.
class PackageReading : public Reading {
public:
    explicit PackageReading(const Path& file);

    const PackageFile& file() const { return file_; }
    Crop getWholeImage(std::size_t position) const override;

private:
    Crop getToothCrop(std::size_t position) const override { return file_.crop(position); }
    void save(std::size_t firstPosition, const std::vector<ReadingTask>& tasks) override;

    PackageFile file_;
    std::vector<std::optional<Id>> images_;
};

/// The responses to each task, oldest first, by StudyTask::token. PackageResponse::position is ignored.
using ResponseHistories = std::map<std::string, std::vector<PackageResponse>>;

/// Validates and stores responses that `reader` gave elsewhere, all or none, under the rules of mergePackage(). Throws
/// Error for a new response to a session that is not open. Unknown tokens are counted in MergeResult::withdrawn. It
/// logs nothing.
MergeResult mergeResponses(Study& study, Id reader, const ResponseHistories& histories,
                           OnConflict rule = OnConflict::KeepProject);

/// Takes a returned package's answers into its study, all at once. Doing it again, or with an older copy, changes
/// nothing. A conflict is a case that was answered differently in the project or in another copy of the package.
MergeResult mergePackage(Project& project, const Path& file, OnConflict rule = OnConflict::KeepProject);

} // namespace pantomo
