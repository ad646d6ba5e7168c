#pragma once

#include "core/features/review/case_document.h"

namespace pantomo {

/// One radiograph as every export format sees it.
struct ExportedCase {
    const CaseDocument& document;
    Analysis analysis; ///< the document's teeth, with Caution::ContradictingQuadrants while that applies
    std::string stem;  ///< the name of its files, without a suffix
};

} // namespace pantomo
