#pragma once

#include "core/base/progress.h"
#include "core/features/study/study.h"
#include "core/features/study/web/reading_service.h"

namespace pantomo {

inline constexpr std::size_t defaultPracticeCaseCount = 100;

/// Orders the indices of `consensusByCase` so that every prefix is spread over the conditions: the next case has the
/// condition that has been shown least. "No finding" counts as a condition. Cases without any consensus are omitted.
std::vector<std::size_t> orderPracticeCases(const std::vector<Answers>& consensusByCase, std::uint64_t seed);

/// A self-contained page with up to `maxCaseCount` cases of a closed study and the experts' consensus. Teeth that are
/// cases of an open study are left out. Throws Error if no case remains.
std::string renderPracticePage(const Study& study, std::size_t maxCaseCount = defaultPracticeCaseCount,
                               const Progress& progress = noProgress);
void writePracticePage(const Study& study, const Path& file, std::size_t maxCaseCount = defaultPracticeCaseCount,
                       const Progress& progress = noProgress);

/// For StudyServerOptions::renderTeachingPage.
TeachingPageRenderer createTeachingPageRenderer();

} // namespace pantomo
