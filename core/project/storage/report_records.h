#pragma once

#include <map>
#include <string>

namespace pantomo {

/// How often one noun phrase occurs in the reports, and what it was taken for.
struct PhraseCount {
    std::string key;       ///< shared by its spellings and its plural
    std::string text;      ///< as it was first written
    std::string condition; ///< empty if it is none
    int count = 0;

    bool operator==(const PhraseCount&) const = default;
};

/// What the user has said of a phrase. It overrides the lexicon.
struct PhraseDecision {
    std::string condition; ///< empty if it is none
    std::string group;     ///< shared by phrases that were merged
};

/// By the phrase's key.
using PhraseDecisions = std::map<std::string, PhraseDecision>;

} // namespace pantomo
