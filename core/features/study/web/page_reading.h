#pragma once

#include "core/features/study/merge_result.h"
#include "core/features/study/reading.h"
#include "core/features/study/web/page_responses.h"

#include <unordered_map>

namespace pantomo {

/// The adapter between the page and one session of one reader. It belongs to the project's thread.
class PageReading {
public:
    enum class ImageKind { Case, WholeRadiograph };
    enum class SaveResult { Saved, UnknownTask, InvalidAnswer };

    PageReading(const Study& study, Id reader);

    /// Throws Error if the study is closed or has no images, and during a washout.
    void requirePackable() const;
    PageContent getContent(PageMode mode) const;
    /// std::nullopt if the task is not in this session, or the protocol does not show that kind of image.
    std::optional<Crop> getImage(ImageKind kind, const std::string& taskToken) const;
    /// `responses` are those of all tasks of one case, in order. Repeating the current answers changes nothing.
    SaveResult saveCase(const std::vector<PageResponse>& responses);

private:
    Study study_;
    Id reader_;
    ProjectReading reading_;
    std::unordered_map<std::string, std::size_t> positionsByToken_;
};

/// With the rules of mergePackage(). The task tokens select the study and the reader.
MergeResult mergeAnswers(Project& project, const AnswersFile& file, OnConflict rule);

} // namespace pantomo
