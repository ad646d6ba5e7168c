#pragma once

#include "core/base/progress.h"
#include "core/project/storage/case_store.h"
#include "core/project/storage/stated_numbers.h"

#include <array>

/// Detects imported tooth numbers whose quadrants contradict the sides of the image, and resolves them.
namespace pantomo {

/// The teeth of one jaw that lie on the side of the image that their quadrant implies, and on the other.
struct SideVotes {
    int toothCount = 0;
    int consistentCount = 0;
    int contradictingCount = 0;

    bool isContradicting() const { return contradictingCount >= 3 && contradictingCount >= 4 * consistentCount; }
};
/// The upper jaw, then the lower.
using JawVotes = std::array<SideVotes, 2>;

/// Teeth near the midline do not vote. Neither do teeth in the anatomical order on the wrong side, as in a cropped
/// image, since swapping their quadrants would reverse that order.
JawVotes countSideVotes(const StatedNumbers& numbers, int imageWidth);

/// Makes hasUnconfirmedNumbering() true for the layer's radiograph. `jaws` is indexed as JawVotes.
void addNumberingDoubt(Project& project, Id radiograph, Id layer, std::array<bool, 2> jaws);

/// The radiographs of one label file that await a decision.
struct NumberingDoubt {
    std::string source; ///< the label file or outside model
    bool upperJaw = false;
    bool lowerJaw = false;
    std::vector<Id> radiographs;
};

std::vector<NumberingDoubt> listNumberingDoubts(const Project& project);
/// Such as "Upper and lower".
std::string describeJaws(const NumberingDoubt& doubt);

enum class NumberingDecision { Confirm, Swap };

/// Adds layers with the confirmed or swapped numbers, and returns the count of resolved radiographs. A radiograph on
/// which a person has outlines of their own with the contradicting numbers is not swapped; `onError` names it.
std::size_t resolveNumberingDoubt(Project& project, const NumberingDoubt& doubt, NumberingDecision decision,
                                  const Progress& progress, const Failed& onError);

} // namespace pantomo
