#pragma once

#include "core/features/study/study.h"

namespace pantomo {

struct ConsensusSummary {
    int presentCount = 0;
    int absentCount = 0;
    int undecidedCount = 0; ///< ties and cases without a quorum, which stay unknown
    int heldOutCount = 0;   ///< labels on patients of the validation or test split, which training does not learn from

    std::string describe() const;
};

/// Makes the reference standard of a closed study available to LabelResolver, replacing what the study published
/// before. Only the teeth and conditions of the study get a label.
ConsensusSummary publishConsensus(Study& study);

/// Removes the study's labels from the project. Does nothing if there are none.
void withdrawConsensus(Study& study);

} // namespace pantomo
