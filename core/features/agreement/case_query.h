#pragma once

#include "core/stats/plan.h"

namespace pantomo {

struct Difference;
struct Results;

/// The cases behind a bar, a point or a cell.
struct CaseQuery {
    enum class Kind {
        Scored, ///< one of the raters or their reference says present; errors first
        Errors, ///< one of the raters differs from their reference
        TruePositives,
        FalsePositives,
        FalseNegatives,
        TrueNegatives,
        Ties,      ///< a panel was tied: that of one of the raters, or with no raters the whole panel
        Positives, ///< the majority says present
        Found,     ///< one of the raters says present; even splits first
        Disputed,  ///< the raters disagree; even splits first
        Repeats,   ///< a rater read it twice; changed answers first
        Missing,   ///< a rater gave no answer or could not assess it
        Contested, ///< Dawid-Skene and the majority differ
    };

    Kind kind = Kind::Scored;
    std::vector<std::size_t> raters;
    std::optional<std::size_t> condition; ///< empty for all
    Standard standard = Standard::Majority;
};

CaseQuery casesOf(const Difference& difference, Standard standard);
CaseQuery casesOfKappa(const Results& results, std::size_t condition);

struct FoundCase {
    std::size_t item = 0;
    std::size_t condition = 0;
};

std::vector<FoundCase> findCases(const Results& results, const CaseQuery& query);

/// A heading for the list, such as "False positives: Ana, Caries".
std::string describe(const Results& results, const CaseQuery& query);

} // namespace pantomo
