#pragma once

#include "core/features/reports/tokens.h"
#include "core/project/storage/report_records.h"

namespace pantomo::reports {

/// The paper looked only at phrases that occur more often than this.
inline constexpr int paperThreshold = 150;

/// Without case, accents, articles and plural endings, so that such variants are one phrase.
std::string phraseKey(const Tokens& tokens, Span span);

/// The noun phrases within a span: its runs of words between punctuation, teeth and grammar words.
std::vector<Span> chunk(const Tokens& tokens, Span within);

/// Where a phrase that a language model listed stands in the item. Nowhere, if the model made it up.
std::vector<Span> locate(const Tokens& tokens, std::string_view phrase);

/// One bar of the frequency chart: the wordings of one condition, phrases that the user merged, or a single phrase.
struct PhraseGroup {
    std::string name; ///< the condition's id if there is one
    std::string condition;
    int count = 0;
    std::vector<PhraseCount> variants; ///< the most frequent first

    bool operator==(const PhraseGroup&) const = default;
};

/// The groups that occur more than `threshold` times, the most frequent first.
std::vector<PhraseGroup> groupPhrases(const std::vector<PhraseCount>& phrases, const PhraseDecisions& decisions,
                                      int threshold);

} // namespace pantomo::reports
