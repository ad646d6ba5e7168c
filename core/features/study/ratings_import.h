#pragma once

#include "core/features/study/merge_result.h"
#include "core/features/study/ratings_table.h"
#include "core/features/study/study.h"

namespace pantomo {

/// Adds the project's conditions to `defaults.knownConditions`.
RatingsDefaults withKnownConditions(RatingsDefaults defaults, const Project& project);

/// Makes a study without images from ratings that were collected elsewhere. Cases and patients get neutral codes,
/// since their names may be those of files or people.
MergeResult importAsStudy(Project& project, const Ratings& ratings, std::string_view name);

/// Adds ratings to a study whose cases they name, by code or by the name that a case came under. New readers are
/// added. All of it happens or nothing, and doing it again changes nothing.
MergeResult importIntoStudy(Study& study, const Ratings& ratings, OnConflict rule = OnConflict::KeepProject);

} // namespace pantomo
