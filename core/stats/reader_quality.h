#pragma once

#include "core/stats/figures.h"

namespace pantomo {

/// How one rater read, apart from their accuracy.
struct ReaderQuality {
    double completion = 0; ///< the fraction of the cases that they answered
    std::optional<double> medianSeconds;
    bool isFast = false;     ///< the median time is implausibly short
    bool isConstant = false; ///< one answer throughout for every condition, although the reference varies

    bool isFlagged() const { return isFast || isConstant; }
};

inline constexpr double defaultMinimumSeconds = 1;

/// By rater. Only people are flagged, and a reader with few answers is not.
std::vector<ReaderQuality> assessReaders(const Ratings& ratings, const Figures& figures,
                                         double minimumSeconds = defaultMinimumSeconds);

/// Sets Rater::excluded on every arm of each person whose completion, over their arms, is below `minimumCompletion`.
/// Returns their names.
std::vector<std::string> excludeIncompleteReaders(Ratings& ratings, double minimumCompletion);

/// Sets Rater::excluded on every arm of the person `name`. Returns false if there is no such person.
bool excludeReader(Ratings& ratings, std::string_view name);

} // namespace pantomo
