#pragma once

#include "core/features/reports/clauses.h"
#include "core/features/reports/tagger.h"

namespace pantomo::reports {

/// Decides whether a report was understood, so that a condition that it does not mention may count as absent.
class ReadingEvidence {
public:
    /// `tokens` have their teeth marked.
    void addItem(const Tokens& tokens, const std::vector<Claim>& claims, const WordCoverage& coverage);

    /// Throws Unreadable unless the report states a finding or a normal result in a language of the lexicon.
    void requireUnderstood() const;

private:
    WordCoverage coverage_; ///< of the items with teeth or findings
    bool hasStatement_ = false;
    bool isUnassessed_ = false;
};

/// Whether a sentence states a finding and has no sign of a name, an address, a date or an identifier. Only such a
/// sentence is sent to a language model.
bool isAnonymousFinding(const Tokens& tokens, Span sentence);

} // namespace pantomo::reports
