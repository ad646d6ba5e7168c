#pragma once

#include "core/base/progress.h"
#include "core/features/study/merge_result.h"
#include "core/features/study/study.h"
#include "core/features/study/web/page_content.h"

namespace pantomo {

class PageImageCache;

/// The self-contained page for the reader's current session. Throws Error if the study is closed or has no images, and
/// during the reader's washout.
std::string renderHtmlPackage(const Study& study, Id reader, PageImageCache& images,
                              const Progress& progress = noProgress);

/// Writes renderHtmlPackage() and logs that the package is out.
void writeHtmlPackage(Study& study, Id reader, const Path& file, const Progress& progress = noProgress);

/// Merges the answers file that the page saves. Errors name the file.
MergeResult mergeAnswersFile(Project& project, const Path& file, OnConflict rule = OnConflict::KeepProject);

/// OutputOrigin::source for the outputs of one study, so that they never replace those of another.
std::string getOutputSource(const Study& study);

} // namespace pantomo
