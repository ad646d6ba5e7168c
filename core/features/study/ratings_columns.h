#pragma once

#include "core/base/import_summary.h"
#include "core/features/study/ratings_table.h"
#include "core/formats/tables/csv.h"

namespace pantomo {

/// The role of each column of a ratings table. A column that is not understood is never taken for ratings: it is
/// counted in the summary as skipped, or refused if it looks like a misspelt name.
struct RatingsColumns {
    using Column = std::optional<std::size_t>;

    /// Throws Error if the layout is incomplete or ambiguous.
    RatingsColumns(const Path& file, const TableReader& table, const RatingsDefaults& defaults, ImportSummary& summary);

    static const ColumnNames& getCaseNames();

    Column item, tooth, surface, patient, reader, group, arm, condition, round, status, simulated, excluded;
    Column answer, grade, confidence, probability, seconds, truth, adjudicatedBy;
    /// In a wide table, the answer columns: one for each condition if there is a `reader` column, and otherwise one for
    /// each reader. Empty in a long table.
    std::vector<std::size_t> wideAnswers;
};

/// Whether `name` stands for a summary of other readers, such as "Consensus", and the user has not confirmed it.
bool isDerivedReader(std::string_view name, const RatingsDefaults& defaults);

} // namespace pantomo
