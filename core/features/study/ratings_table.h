#pragma once

#include "core/base/files.h"
#include "core/stats/ratings.h"

namespace pantomo {

class ImportSummary;

/// What a table that was collected elsewhere may leave unsaid.
struct RatingsDefaults {
    std::optional<Group> group; ///< of readers whose group neither a column nor their name gives
    std::string condition;      ///< of a table that is about one condition and does not name it
    /// Column headings and reader names that hold ratings, although they would be skipped or refused.
    std::vector<std::string> confirmedNames;
    std::vector<std::string> ignoredColumns;
    std::vector<std::string> knownConditions; ///< the ids and names of conditions beyond the built-in ones
};

/// Reads a long table (one answer a row) or a wide one (a column for each condition, or for each reader). Adds the rows
/// and the skipped columns to `summary`, if given. Throws Error with the line and the cause, also for two rows that
/// disagree about one answer.
Ratings readRatings(const Path& file, const RatingsDefaults& defaults = {}, ImportSummary* summary = nullptr);

/// The long table from which readRatings() gives the same ratings.
std::string ratingsCsv(const Ratings& ratings);

} // namespace pantomo
