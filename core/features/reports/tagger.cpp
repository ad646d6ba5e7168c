#include "core/features/reports/tagger.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace pantomo::reports {
namespace {

constexpr int noContext = 1000;

bool fits(const Lexicon::Entry& entry, Lexicon::Slot slot) {
    return std::ranges::binary_search(entry.fits, slot);
}

bool endsClause(const Tokens& tokens, std::size_t at) {
    const Token& token = tokens[at];
    // Inside "3.6" and "36, 37 and 38" nothing ends.
    if (at > 0 && at + 1 < tokens.size() && tokens[at - 1].kind == Token::Kind::Number &&
        tokens[at + 1].kind == Token::Kind::Number)
        return false;
    return token.endsSentence() || token.is(';') || token.is(',');
}

} // namespace

struct Tagger::Match {
    const Lexicon::Rule* rule;
    Span span;
    int distance;
};

void Tagger::startReport() {
    language_ = 0;
}

void Tagger::lookUp(Tokens& tokens) {
    entries_.clear();
    std::size_t kept = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        Token& token = tokens[at];
        if (token.is('.') && kept > 0 && entries_.back()->abbreviation)
            continue;
        auto entry = known_.find(token.text);
        if (entry == known_.end())
            entry = known_.emplace(token.text, lexicon_.lookUp(token.text)).first;
        entries_.push_back(&entry->second);
        token.filler = entry->second.filler;
        token.isKnown = entry->second.languages != 0;
        token.isIdentity = entry->second.isIdentity;
        if (kept != at)
            tokens[kept] = std::move(token);
        ++kept;
    }
    tokens.resize(kept);
}

/// "No" denies in English and Spanish and means "in the" in Portuguese. A tie keeps the language of the item before.
void Tagger::chooseLanguage() {
    std::array<int, 32> votes{};
    for (const Lexicon::Entry* entry : entries_)
        for (std::uint32_t bits = entry->languages; bits != 0; bits &= bits - 1)
            votes[std::countr_zero(bits)] += 2;
    ++votes[language_];
    language_ = static_cast<int>(std::ranges::max_element(votes) - votes.begin());
}

void Tagger::measureCoverage(const Tokens& tokens) {
    coverage_ = {};
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens[index];
        if (token.kind != Token::Kind::Word || token.text.size() < 2)
            continue;
        if (token.text.size() == 2 && !token.isKnown && !entries_[index]->isForeign)
            continue; // a quadrant or a surface, such as "UR" or "MO"
        const bool isOtherScript = std::ranges::count_if(token.text, [](char byte) { return (byte & 0x80) != 0; }) > 2;
        ++coverage_.wordCount;
        coverage_.knownWordCount += static_cast<int>((entries_[index]->languages >> language_) & 1U);
        coverage_.foreignWordCount += !token.isKnown && (entries_[index]->isForeign || isOtherScript) ? 1 : 0;
    }
}

/// Where the match ends, or 0 if there is none.
std::size_t Tagger::matchAt(const std::vector<Lexicon::Slot>& words, std::size_t first) const {
    std::size_t at = first;
    for (const Lexicon::Slot slot : words) {
        while (at > first && at < entries_.size() && entries_[at]->filler && !fits(*entries_[at], slot))
            ++at;
        if (at == entries_.size() || !fits(*entries_[at], slot))
            return 0;
        ++at;
    }
    return at;
}

/// In tokens, or noContext.
int Tagger::distanceToContext(const Lexicon::Rule& rule, const Tokens& tokens, Span span) const {
    const std::size_t reach = rule.anywhere ? 60 : 10;
    bool before = true;
    bool after = true;
    for (std::size_t step = 0; step < reach && (before || after); ++step) {
        const std::size_t left = span.first - step - 1;
        const std::size_t right = span.end + step;
        before = before && step < span.first && (rule.anywhere || !endsClause(tokens, left));
        after = after && right < tokens.size() && (rule.anywhere || !endsClause(tokens, right));
        if ((before && matchAt(rule.context, left) != 0) || (after && matchAt(rule.context, right) != 0))
            return static_cast<int>(step);
    }
    return noContext;
}

Tokens Tagger::tag(std::string_view item) {
    Tokens tokens = tokenize(item);
    lookUp(tokens);
    chooseLanguage();
    measureCoverage(tokens);
    std::vector<Match> matches;
    for (std::size_t first = 0; first < tokens.size(); ++first) {
        for (const Lexicon::Rule* rule : entries_[first]->starts) {
            const Span span{first, matchAt(rule->words, first)};
            if (span.end == 0)
                continue;
            const int distance = rule->context.empty() ? noContext : distanceToContext(*rule, tokens, span);
            if (rule->context.empty() || distance != noContext)
                matches.push_back({rule, span, distance});
        }
    }
    std::ranges::sort(matches, {}, [this](const Match& match) {
        return std::tuple(-std::ssize(match.rule->words), match.distance, match.rule->language != language_,
                          match.rule->role, match.span.first, match.rule);
    });
    for (const Match& match : matches) {
        const std::span words(tokens.data() + match.span.first, tokens.data() + match.span.end);
        if (std::ranges::any_of(words, [](const Token& word) { return word.role != Role::None; }))
            continue;
        for (Token& word : words) {
            word.role = match.rule->role;
            word.condition = match.rule->condition;
            word.continues = &word != words.data();
        }
    }
    return tokens;
}

} // namespace pantomo::reports
