#pragma once

#include "core/features/study/candidates.h"

namespace pantomo {

/// The de-identified images of a list of candidates.
struct CaseImages {
    std::vector<Crop> crops;                             ///< one for each candidate
    std::map<Id, std::vector<std::uint8_t>> wholeImages; ///< PNG by radiograph; empty unless the protocol shows them
};

/// Decodes each radiograph once.
CaseImages renderCaseImages(Project& project, const Protocol& protocol, const std::vector<Candidate>& cases,
                            const Progress& progress = noProgress);

} // namespace pantomo
