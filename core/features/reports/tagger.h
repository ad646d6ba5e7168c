#pragma once

#include "core/features/reports/lexicon.h"

namespace pantomo::reports {

/// How well one language of the lexicon covers a text's words of two or more letters.
struct WordCoverage {
    int wordCount = 0;
    int knownWordCount = 0;
    /// Words of [foreign] sections and of other scripts that no language of the lexicon has.
    int foreignWordCount = 0;

    void operator+=(const WordCoverage& other) {
        wordCount += other.wordCount;
        knownWordCount += other.knownWordCount;
        foreignWordCount += other.foreignWordCount;
    }
};

/// Gives the words of an item their roles. It remembers the words that it has looked up, so one thread uses one object.
class Tagger {
public:
    explicit Tagger(const Lexicon& lexicon) : lexicon_(lexicon) {}

    /// Forgets the language of the report before.
    void startReport();
    /// Of overlapping matches the one with more words wins, then the one with the nearer context.
    Tokens tag(std::string_view item);
    /// Whether the last item is in the first language of the lexicon, English.
    bool isEnglish() const { return language_ == 0; }
    /// Of the last item.
    const WordCoverage& getCoverage() const { return coverage_; }

private:
    struct Match;

    void lookUp(Tokens& tokens);
    void chooseLanguage();
    void measureCoverage(const Tokens& tokens);
    std::size_t matchAt(const std::vector<Lexicon::Slot>& words, std::size_t first) const;
    int distanceToContext(const Lexicon::Rule& rule, const Tokens& tokens, Span span) const;

    const Lexicon& lexicon_;
    std::unordered_map<std::string, Lexicon::Entry> known_;
    std::vector<const Lexicon::Entry*> entries_; ///< of the current item's tokens
    int language_ = 0;
    WordCoverage coverage_;
};

} // namespace pantomo::reports
