#include "core/features/reports/clauses.h"

#include "core/features/reports/claim_scopes.h"

#include <algorithm>

namespace pantomo::reports {
namespace {

bool endsSentence(const Tokens& tokens, std::size_t at) {
    const bool decimal = at > 0 && at + 1 < tokens.size() && tokens[at - 1].kind == Token::Kind::Number &&
                         tokens[at + 1].kind == Token::Kind::Number && tokens[at].end == tokens[at + 1].begin;
    return tokens[at].endsSentence() && !decimal;
}

Break breakAt(const Tokens& tokens, std::size_t at) {
    const Token& token = tokens[at];
    if (token.role == Role::Tooth)
        return Break::None;
    if (endsSentence(tokens, at))
        return Break::Sentence;
    if (token.is(';') || token.is('|'))
        return Break::Semicolon;
    if (token.role == Role::Contrast)
        return Break::Contrast;
    if (token.role == Role::Cause || token.role == Role::Spares)
        return Break::Cause;
    const bool conjunction =
        token.role == Role::And || token.role == Role::Or || token.is('+') || token.is('&') || token.is('/');
    const Role next = at + 1 < tokens.size() ? tokens[at + 1].role : Role::None;
    // Nothing parts the teeth of one list.
    if ((conjunction || token.is(',')) && next == Role::Tooth && at > 0 && tokens[at - 1].role == Role::Tooth)
        return Break::None;
    if (token.is(','))
        return next == Role::And                                                        ? Break::CommaAnd
               : next == Role::With || next == Role::Suggests || next == Role::Negation ? Break::And
                                                                                        : Break::Comma;
    if (conjunction)
        return Break::And;
    return token.role == Role::With || token.role == Role::Suggests || token.is(')') ? Break::With : Break::None;
}

bool endsClauseAt(const Tokens& tokens, std::size_t index) {
    return index == tokens.size() || tokens[index].kind == Token::Kind::Mark;
}

/// Applies each word of negation to the claims in its scope.
class Negator {
public:
    Negator(const Tokens& tokens, std::vector<Claim>& claims) : tokens_(tokens), claims_(claims) {}

    /// Returns whether the cue found a claim.
    bool apply(Span cue) {
        const Role role = tokens_[cue.first].role;
        const std::size_t next =
            std::ranges::lower_bound(claims_, cue.end, {}, [](const Claim& claim) { return claim.span.first; }) -
            claims_.begin();
        // "Has not caused caries" denies the effect.
        std::size_t scopeStart = cue.end;
        while (role == Role::Negation && scopeStart < tokens_.size() && tokens_[scopeStart].role == Role::Cause)
            ++scopeStart;
        const bool isCauseDenied = scopeStart > cue.end && next < claims_.size() && claims_[next].isToothPosition();
        if (next < claims_.size() && !isCauseDenied &&
            reachesForward(role, Gap(tokens_, scopeStart, claims_[next].span.first))) {
            for (std::size_t index = next; negate(role, index) && sharesNegation(index); ++index) {
            }
            return true;
        }
        if (next == 0 || !reachesBack(role, Gap(tokens_, claims_[next - 1].span.end, cue.first), cue))
            return false;
        for (std::size_t index = next - 1; negate(role, index) && index > 0 && sharesNegation(index - 1); --index) {
        }
        return true;
    }

    /// "22 is not affected by caries" denies the caries, and "not affected by the caries of 21" does not.
    void applySparing(Span cue) {
        const auto next =
            std::ranges::lower_bound(claims_, cue.end, {}, [](const Claim& claim) { return claim.span.first; });
        if (next == claims_.end())
            return;
        const Gap before(tokens_, cue.end, next->span.first);
        const bool hasSource = next->span.end < tokens_.size() && tokens_[next->span.end].role == Role::Cause;
        const Gap after(tokens_, next->span.end,
                        getClause(tokens_, next->span, hasSource ? Break::Comma : Break::And).end);
        if (reachesForward(Role::Negation, before) && !before.has(Role::Tooth) && !after.has(Role::Tooth))
            for (auto index = static_cast<std::size_t>(next - claims_.begin());
                 negate(Role::Negation, index) && sharesNegation(index); ++index) {
            }
    }

private:
    /// Advice cancels only a treatment: a lesion is there even if its review is advised.
    bool negate(Role cue, std::size_t index) {
        Claim& claim = claims_[index];
        claim.negated |= cue != Role::Advice || claim.isTreatment();
        return claim.negated || claim.role == Role::Other;
    }

    static bool reachesForward(Role cue, const Gap& gap) {
        // "No voids or lesion": the list may begin with a word that the lexicon lacks.
        const Break widest = gap.has(Role::Or) && !gap.has(Role::Tooth) ? Break::Comma : Break::With;
        if (gap.strength > widest || gap.has(Role::With))
            return false;
        return cue == Role::Negation ? gap.words <= 8 : gap.words <= 4 && !gap.has(Role::Tooth);
    }

    bool reachesBack(Role cue, const Gap& gap, Span words) const {
        if (cue == Role::Denial)
            return gap.strength < Break::And || (gap.strength <= Break::Comma && !gap.has(Role::And));
        if (cue == Role::Negation) // "Caries: no.", "Caries in 36: no."
            return (gap.words == 0 || tokens_[words.first - 1].is(':') || tokens_[words.first - 1].is('-') ||
                    (tokens_[words.first - 1].role == Role::Tooth && !gap.has(Role::And) && !gap.has(Role::Verb))) &&
                   gap.strength == Break::None && endsClauseAt(tokens_, words.end);
        return gap.strength == Break::None && (cue == Role::Advice || !gap.has(Role::Tooth));
    }

    Gap gapAfter(std::size_t index) const { return {tokens_, claims_[index].span.end, claims_[index + 1].span.first}; }

    /// Whether what denies this claim denies the next: "no caries, fracture or lesion", but not "no caries, filled".
    bool sharesNegation(std::size_t index) const {
        for (std::size_t at = index; at + 1 < claims_.size(); ++at) {
            const Gap gap = gapAfter(at);
            if (gap.has(Role::Cause)) // "no radiolucency due to caries"
                return at == index && claims_[at].role == Role::Other && !claims_[at + 1].isToothPosition();
            if (gap.strength >= Break::Contrast || gap.has(Role::With) || gap.has(Role::Verb))
                return false;
            if (gap.has(Role::Or))
                return true;
            if (gap.has(Role::Tooth))
                return gap.has(Role::Suggests) && gap.strength == Break::With;
            if (gap.strength == Break::Comma)
                continue;
            if (at == index)
                return gap.strength == Break::None
                           ? gap.words == 0
                           : gap.has(Role::Suggests) ||
                                 (gap.has(Role::And) && gap.strength == Break::And && gap.words <= 2);
            if (gap.strength != Break::None)
                return false;
        }
        return false;
    }

    const Tokens& tokens_;
    std::vector<Claim>& claims_;
};

} // namespace

std::vector<Span> findMatches(const Tokens& tokens, Role first, Role last) {
    std::vector<Span> spans;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].role < first || tokens[at].role > last)
            continue;
        if (tokens[at].continues && !spans.empty() && spans.back().end == at)
            ++spans.back().end;
        else
            spans.push_back({at, at + 1});
    }
    return spans;
}

Span getClause(const Tokens& tokens, Span span, Break boundary) {
    while (span.first > 0 && breakAt(tokens, span.first - 1) < boundary)
        --span.first;
    while (span.end < tokens.size() && breakAt(tokens, span.end) < boundary)
        ++span.end;
    return span;
}

Gap::Gap(const Tokens& tokens, std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < end; ++at) {
        strength = std::max(strength, breakAt(tokens, at));
        words += tokens[at].kind != Token::Kind::Mark && !tokens[at].filler && !tokens[at].continues ? 1 : 0;
        roles.set(static_cast<std::size_t>(tokens[at].role));
    }
}

std::vector<Claim> findClaims(const Tokens& tokens) {
    std::vector<Claim> claims;
    for (const Span& span : findMatches(tokens, Role::Condition, Role::Other))
        claims.push_back({span, tokens[span.first].role, tokens[span.first].condition});
    std::vector<Claim> toothClaims; // cues that refer to no finding, and so describe the teeth themselves
    Negator negator(tokens, claims);
    for (const Span& cue : findMatches(tokens, Role::Absent, Role::Advice)) {
        // "No 36" is Portuguese for "in 36", or the number sign.
        if (tokens[cue.first].text == "no" && cue.end < tokens.size() && tokens[cue.end].role == Role::Tooth)
            continue;
        const Role role = tokens[cue.first].role;
        const bool isApplied = role == Role::Healed || role == Role::Removed ? applyResolution(tokens, cue, claims)
                               : role == Role::Mimic                         ? applyMimic(tokens, cue, claims)
                                                                             : negator.apply(cue);
        if (isApplied || role == Role::Advice)
            continue;
        if (role != Role::Negation)
            toothClaims.push_back({cue, role == Role::Healed || role == Role::Mimic ? Role::Other : Role::Missing});
        else if (endsClauseAt(tokens, cue.end) &&
                 Gap(tokens, getClause(tokens, cue, Break::And).first, cue.first).has(Role::Tooth))
            toothClaims.push_back({cue, Role::Normal}); // "but 18 does not"
    }
    for (const Span& cue : findMatches(tokens, Role::Spares, Role::Spares))
        negator.applySparing(cue);
    claims.insert(claims.end(), toothClaims.begin(), toothClaims.end());
    for (Claim& claim : claims)
        if (tokens[claim.span.first].isUnlisted && !claim.negated)
            claim.certainty = Certainty::Unclear;
    std::ranges::sort(claims, {}, [](const Claim& claim) { return claim.span.first; });
    markUncertainClaims(tokens, claims);
    return claims;
}

Span sentencesOf(const Tokens& tokens, Span span) {
    while (span.first > 0 && !endsSentence(tokens, span.first - 1))
        --span.first;
    while (span.end < tokens.size() && !endsSentence(tokens, span.end - 1))
        ++span.end;
    return span;
}

} // namespace pantomo::reports
