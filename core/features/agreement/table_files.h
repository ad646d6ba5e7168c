#pragma once

#include "core/features/agreement/results.h"
#include "core/formats/documents/table.h"
#include "core/formats/tables/workbook.h"

namespace pantomo {

/// The table's unrounded numbers. A column with intervals becomes separate columns for the estimate and its limits.
Worksheet toWorksheet(const ResultTable& table);
std::string toCsv(const Worksheet& sheet);

/// One condition's ratings as other programs read them.
struct MrmcTables {
    std::string mrmcAov; ///< CSV: reader, treatment, case, patient, truth, rating
    std::string iMrmc;   ///< CSV: readerID, caseID, modalityID, score, with a "truth" row for each case
};

/// The rating is the confidence or probability, and otherwise the answer. With arms, the treatments are the arms.
/// Otherwise they are the cohorts, and a model is repeated for each reader. Experts who vote on the reference are left
/// out, since these formats have one truth for all readers. Empty if no row remains.
std::optional<MrmcTables> makeMrmcTables(const Results& results, std::size_t condition);

} // namespace pantomo
