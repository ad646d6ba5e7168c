#pragma once

#include "core/features/agreement/results.h"

namespace pantomo {

/// How the cases were chosen, in a sentence.
std::string describeSampling(const Protocol& protocol);

struct MethodsSection {
    std::string title;
    std::string text;
};

/// The methods of a paper, written from the study's record rather than from its plan.
std::vector<MethodsSection> describeMethods(const Results& results);
/// describeMethods() as plain text.
std::string methodsParagraph(const Results& results);

} // namespace pantomo
