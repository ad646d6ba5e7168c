#pragma once

#include "core/features/agreement/case_query.h"
#include "core/features/agreement/results.h"
#include "core/formats/documents/table.h"

/// Where a table has a number here, it is that of the conditions paper's table.
namespace pantomo::tables {

/// Tables 7 (labels) and 8 (majority).
ResultTable readers(const Results& results, Standard standard);
ResultTable differences(const Results& results, Standard standard);
/// Each reader's 2x2 table for each condition.
ResultTable confusion(const Results& results, Standard standard);
/// Table 9, with every group's MCC.
ResultTable conditions(const Results& results, Standard standard);
ResultTable reliability(const Results& results);
ResultTable regressions(const Results& results);
ResultTable pairs(const Results& results);
ResultTable repeats(const Results& results);
ResultTable completeness(const Results& results);
/// These two have no rows before Results::runChecks().
ResultTable checks(const Results& results);
ResultTable latentRates(const Results& results);
ResultTable caseList(const Results& results, const std::vector<FoundCase>& found);
/// The majority, and the answers of everyone or of one rater.
ResultTable caseAnswers(const Results& results, FoundCase found, std::optional<std::size_t> onlyRater);
ResultTable log(const StudyHistory& history);

/// A row for each group of people in each arm, and for each model.
ResultTable makeCohortTable(const Results& results, Standard standard);
/// These four have no rows before Results::runChecks().
ResultTable makeMrmcTable(const Results& results, bool isByCondition);
ResultTable makeAucTable(const Results& results);
ResultTable makeGradeTable(const Results& results);
ResultTable makeReaderSetTable(const Results& results);

struct NamedTable {
    std::string id; ///< a file name without its extension
    ResultTable table;
};
/// Every result table that has rows.
std::vector<NamedTable> makeAllTables(const Results& results);

/// The key to the numbers beside the dots of the regression charts.
std::string conditionNumbers(const Results& results);

} // namespace pantomo::tables
