#include "core/features/reports/evidence.h"

#include "core/domain/stored_text.h"
#include "core/features/reports/unreadable.h"

#include <algorithm>
#include <span>

namespace pantomo::reports {
namespace {

/// A title such as "Implant planning report" has a finding's word but states nothing.
bool isStatement(const Tokens& tokens, const Claim& claim) {
    if (claim.certainty == Certainty::Queried)
        return false;
    const Span sentence = sentencesOf(tokens, claim.span);
    const Gap words(tokens, sentence.first, sentence.end);
    const bool isLocated = claim.role == Role::Condition &&
                           (words.has(Role::Everywhere) || words.has(Role::Lower) || words.has(Role::Upper));
    const bool isSentence =
        tokens[sentence.end - 1].is('.') && !words.has(Role::Advice) && !words.has(Role::Unassessed);
    return claim.role == Role::Normal || claim.negated || words.has(Role::Tooth) || isLocated || isSentence;
}

} // namespace

void ReadingEvidence::addItem(const Tokens& tokens, const std::vector<Claim>& claims, const WordCoverage& coverage) {
    const bool hasTeeth = std::ranges::contains(tokens, Role::Tooth, &Token::role);
    // An address has numbers that look like teeth, and names that look like foreign words.
    const bool isHeader = claims.empty() && std::ranges::any_of(tokens, &Token::isIdentity);
    if (!claims.empty())
        coverage_ += coverage;
    else if (hasTeeth && !isHeader)
        coverage_.foreignWordCount += coverage.foreignWordCount;
    hasStatement_ =
        hasStatement_ || std::ranges::any_of(claims, [&](const Claim& claim) { return isStatement(tokens, claim); });
    for (const Span& cue : findMatches(tokens, Role::Unassessed, Role::Unassessed)) {
        const Span sentence = sentencesOf(tokens, cue);
        isUnassessed_ = isUnassessed_ || std::ranges::none_of(claims, [&](const Claim& claim) {
                            return claim.span.first >= sentence.first && claim.span.first < sentence.end;
                        });
    }
}

void ReadingEvidence::requireUnderstood() const {
    // Languages share Latin stems such as "carie", so a finding counts only if most words around it are known too.
    if (coverage_.foreignWordCount > 0 ||
        (coverage_.wordCount > 0 && 2 * coverage_.knownWordCount <= coverage_.wordCount))
        throw Unreadable(storedText("the lexicon knows too few of its words; it may be in another language"));
    if (isUnassessed_)
        throw Unreadable(storedText("it says that the report is pending or that teeth could not be assessed"));
    if (!hasStatement_)
        throw Unreadable(storedText("it states no finding and no normal result in English, Portuguese or Spanish"));
}

bool isAnonymousFinding(const Tokens& tokens, Span sentence) {
    const std::span words = std::span(tokens).subspan(sentence.first, sentence.end - sentence.first);
    const auto mayIdentify = [&](const Token& token) {
        if (token.kind == Token::Kind::Number)
            return token.role != Role::Tooth && token.text.size() > 2;
        const bool isDateSeparator = token.is('/') && &token != &words.front() &&
                                     (&token - 1)->kind == Token::Kind::Number && (&token - 1)->role != Role::Tooth;
        return token.isIdentity || token.is('@') || isDateSeparator ||
               (token.isCapitalised && !token.isKnown && token.role != Role::Tooth);
    };
    return std::ranges::any_of(
               words, [](const Token& token) { return token.role >= Role::Condition && token.role <= Role::Other; }) &&
           std::ranges::none_of(words, mayIdentify);
}

} // namespace pantomo::reports
