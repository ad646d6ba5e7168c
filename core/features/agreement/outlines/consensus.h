#pragma once

#include "core/base/import_summary.h"
#include "core/base/progress.h"
#include "core/features/agreement/outlines/annotations.h"

namespace pantomo {

enum class FusionMethod { Majority, Staple };

/// The reader's name under which a consensus is stored.
inline constexpr const char* consensusReader = "(consensus)";

struct Consensus {
    std::vector<Tooth> teeth;
    /// Teeth that exactly half of the annotators outlined, that no number has a majority for, or that share their
    /// number with another tooth. They are not in `teeth`.
    std::size_t unresolvedCount = 0;
};

/// A tooth needs more than half of the radiograph's annotators, and its number more than half of those who outlined
/// it. `tieBreaker` is the index of the annotator whose choice decides when there is no majority.
Consensus buildConsensus(const AnnotatedRadiograph& radiograph, FusionMethod method,
                         std::optional<std::size_t> tieBreaker = {});

struct ConsensusRequest {
    AnnotationSelection selection;
    FusionMethod method = FusionMethod::Majority;
    std::string tieBreaker; ///< one of the selected annotators, or empty
};

/// Makes each radiograph's consensus its current teeth, as a layer of consensusReader that carries over the lead
/// reviewer's verdicts. The annotators' layers stay. Skips and counts radiographs that are signed or have unresolved
/// teeth, since training would learn those teeth as background.
ImportSummary saveConsensus(Project& project, const ConsensusRequest& request, const Progress& progress);

} // namespace pantomo
