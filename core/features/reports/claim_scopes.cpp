#include "core/features/reports/claim_scopes.h"

#include <algorithm>
#include <array>
#include <span>

namespace pantomo::reports {
namespace {

std::size_t findNextClaim(const std::vector<Claim>& claims, Span cue) {
    return std::ranges::lower_bound(claims, cue.end, {}, [](const Claim& claim) { return claim.span.first; }) -
           claims.begin();
}

bool containsRole(const Tokens& tokens, Span span, Role role) {
    return std::ranges::any_of(std::span(tokens).subspan(span.first, span.end - span.first), [&](const Token& token) {
        return token.role == role && token.kind != Token::Kind::Mark;
    });
}

bool startsToothList(const Tokens& tokens, std::size_t index) {
    while (index < tokens.size() && (tokens[index].filler || tokens[index].role == Role::ToothWord ||
                                     tokens[index].is(':') || tokens[index].is('#')))
        ++index;
    return index < tokens.size() && tokens[index].role == Role::Tooth;
}

/// Whether two adjacent findings are part of one noun phrase: "the post of the root-filled 11", "caries and lesion".
bool isSameNounPhrase(const Gap& gap) {
    return !gap.has(Role::Verb) && !gap.has(Role::With) &&
           (gap.strength <= Break::With || (gap.strength == Break::And && !gap.has(Role::Tooth)));
}

/// In "caries in 16, 26 was extracted" the last tooth is the subject of the cue.
bool isLastToothTheSubject(const Tokens& tokens, Span gap) {
    std::size_t end = gap.end;
    while (end > gap.first && tokens[end - 1].role != Role::Tooth)
        --end;
    std::size_t first = end;
    while (first > gap.first && tokens[first - 1].role == Role::Tooth)
        --first;
    return containsRole(tokens, {gap.first, first}, Role::Tooth) && (end == gap.end || tokens[end].role == Role::Verb);
}

void negateSubject(const Tokens& tokens, bool isRemoval, std::span<Claim> claims) {
    const auto getGapBefore = [&](std::size_t index) {
        return Gap(tokens, claims[index - 1].span.end, claims[index].span.first);
    };
    std::size_t first = claims.size() - 1;
    while (first > 0 && isSameNounPhrase(getGapBefore(first)))
        --first;
    for (std::size_t index = first; index < claims.size(); ++index) {
        Claim& claim = claims[index];
        if (!isRemoval && (claim.isTreatment() || claim.isToothPosition()))
            continue; // only lesions heal
        claim.negated = true;
        // Removing a post or a crown leaves the tooth and its other findings.
        const bool isPartOfTooth = claim.isTreatment() || claim.role == Role::Other;
        if (isPartOfTooth && index + 1 < claims.size() && !getGapBefore(index + 1).has(Role::And))
            break;
    }
}

/// Whether the rest of the sentence takes back `cue`: "had healed but has now recurred".
bool isFollowedByRecurrence(const Tokens& tokens, Span cue) {
    const Gap rest(tokens, cue.end, sentencesOf(tokens, cue).end);
    return rest.has(Role::Recurrence) && !rest.has(Role::Tooth) && !rest.has(Role::Condition) &&
           !rest.has(Role::Negation) && !rest.has(Role::Denial) && !rest.has(Role::Absent);
}

/// The words that a question mark at `index` applies to.
Span getQuestionScope(const Tokens& tokens, std::size_t index) {
    const bool touchesNext = index + 1 < tokens.size() && tokens[index].end == tokens[index + 1].begin &&
                             tokens[index + 1].kind == Token::Kind::Word;
    if (touchesNext && (index == 0 || tokens[index - 1].end != tokens[index].begin))
        return getClause(tokens, {index + 1, index + 2}, Break::Comma);                 // "?caries"
    const std::size_t end = index > 0 && tokens[index - 1].is('(') ? index - 1 : index; // "caries (?)"
    const Span sentence = getClause(tokens, {end, end}, Break::Semicolon);
    const bool isInverted =
        sentence.first < end && tokens[sentence.first].hasRole({Role::Verb, Role::Stop, Role::Query});
    std::size_t first = isInverted ? sentence.first : getClause(tokens, {end, end}, Break::Comma).first;
    for (std::size_t at = end; at > first && !tokens[at - 1].is(')'); --at)
        if (tokens[at - 1].is('('))
            first = at;
    return {first, index + 1};
}

enum class Reply { None, Yes, No };

/// Classifies the clause that starts at `index`, if it has no tooth and no finding: "Yes", "it is", "none is present".
Reply classifyReply(const Tokens& tokens, std::size_t index) {
    constexpr int maxWordCount = 6;
    while (index < tokens.size() && (tokens[index].kind == Token::Kind::Mark || tokens[index].role == Role::Contrast))
        ++index;
    if (index == tokens.size())
        return Reply::None;
    const bool isOneWord = index + 1 == tokens.size() || tokens[index + 1].kind == Token::Kind::Mark;
    if (isOneWord && (tokens[index].role == Role::Affirmation || tokens[index].text == "no"))
        return tokens[index].role == Role::Affirmation ? Reply::Yes : Reply::No;
    const std::size_t end = getClause(tokens, {index, index + 1}, Break::Comma).end;
    const Gap words(tokens, index, end);
    if (words.words > maxWordCount ||
        std::ranges::any_of(std::array{Role::Tooth, Role::Condition, Role::Other, Role::Unassessed, Role::Query},
                            [&](Role role) { return words.has(role); }))
        return Reply::None;
    if (words.has(Role::Denial) || words.has(Role::Absent) || tokens[end - 1].role == Role::Negation ||
        (words.has(Role::Negation) && (!words.has(Role::None) || words.has(Role::Affirmation))))
        return Reply::No;
    return tokens[end - 1].hasRole({Role::Verb, Role::Affirmation}) && !words.has(Role::Negation) ? Reply::Yes
                                                                                                  : Reply::None;
}

void markQuestion(const Tokens& tokens, Span scope, std::vector<Claim>& claims) {
    Reply reply = classifyReply(tokens, scope.end);
    if (const std::size_t sentenceEnd = sentencesOf(tokens, scope).end; reply == Reply::None && sentenceEnd > scope.end)
        reply = classifyReply(tokens, sentenceEnd);
    for (std::size_t index = scope.end; reply == Reply::None && index-- > scope.first;)
        if (tokens[index].is(',')) // "as to whether 48 is impacted, it is not"
            reply = classifyReply(tokens, index);
    for (Claim& claim : claims) {
        if (claim.span.first < scope.first || claim.span.first >= scope.end)
            continue;
        // A denial inside the scope answers it too: "referred for caries in 24, which is not confirmed".
        const Gap rest(tokens, std::min(claim.span.end, scope.end), scope.end);
        const bool isDenied = reply == Reply::No || (claim.negated && rest.has(Role::Denial));
        claim.negated = isDenied;
        claim.certainty = isDenied || reply == Reply::Yes ? Certainty::Stated : Certainty::Queried;
    }
}

/// Whether the words at `index` may take back the finding before them: a negated predicate that the lexicon lacks, as
/// in "is not redemonstrated", or "but is normal".
bool mayRetractFinding(const Tokens& tokens, std::size_t index) {
    if (index < 2 || index + 1 >= tokens.size() || tokens[index - 1].role != Role::Verb)
        return false;
    if (tokens[index].role == Role::Normal)
        return tokens[index - 2].role == Role::Contrast &&
               !Gap(tokens, index, sentencesOf(tokens, {index, index + 1}).end).has(Role::Spares);
    const Token& predicate = tokens[index + 1];
    return tokens[index].role == Role::Negation && predicate.role == Role::None && !predicate.isKnown &&
           predicate.kind == Token::Kind::Word &&
           !Gap(tokens, index, getClause(tokens, {index, index + 1}, Break::And).end).has(Role::Tooth);
}

} // namespace

bool applyResolution(const Tokens& tokens, Span cue, std::vector<Claim>& claims) {
    constexpr int maxForwardWordCount = 4;
    const bool isRemoval = tokens[cue.first].role == Role::Removed;
    const std::size_t next = findNextClaim(claims, cue);
    if (isFollowedByRecurrence(tokens, cue))
        return true;
    const Span before{next > 0 ? claims[next - 1].span.end : 0, cue.first};
    if (isRemoval && (next == 0 || before.first != before.end) && startsToothList(tokens, cue.end))
        return false; // "next to the extracted 38"
    const bool hasSubject = next > 0 && Gap(tokens, before.first, before.end).strength == Break::None;
    if (next < claims.size()) {
        const Gap after(tokens, cue.end, claims[next].span.first);
        if (after.strength == Break::None && after.words <= maxForwardWordCount && !after.has(Role::Tooth) &&
            !after.has(Role::Verb) &&
            !(hasSubject && tokens[cue.end].role == Role::Stop && !tokens[cue.end - 1].filler)) {
            std::size_t last = next;
            while (last + 1 < claims.size() &&
                   isSameNounPhrase(Gap(tokens, claims[last].span.end, claims[last + 1].span.first)))
                ++last;
            negateSubject(tokens, isRemoval, std::span(claims).subspan(next, last + 1 - next));
            return true;
        }
    }
    if (next == 0 || (isRemoval && isLastToothTheSubject(tokens, before)))
        return false;
    // After a conjunction or a full stop, the cue refers back only if its clause has no subject of its own.
    const Span ownClause{getClause(tokens, cue, Break::And).first, cue.first};
    if (ownClause.first > before.first && containsRole(tokens, ownClause, Role::Tooth))
        return false;
    if (ownClause.first > before.first && containsRole(tokens, ownClause, Role::None)) {
        // "There was a lesion at 22; the bone has healed" may or may not refer to that lesion.
        if (Claim& claim = claims[next - 1]; !isRemoval && !claim.isTreatment() && !claim.isToothPosition() &&
                                             Gap(tokens, before.first, before.end).strength < Break::Sentence)
            claim.certainty = Certainty::Unclear;
        return false;
    }
    negateSubject(tokens, isRemoval, std::span(claims).first(next));
    return true;
}

bool applyMimic(const Tokens& tokens, Span cue, std::vector<Claim>& claims) {
    std::size_t index = findNextClaim(claims, cue);
    bool isApplied = false;
    for (std::size_t end = cue.first; index-- > 0; end = claims[index].span.first) {
        Claim& claim = claims[index];
        const Gap gap(tokens, claim.span.end, end);
        const bool isAppended =
            gap.strength <= Break::Comma && !isApplied && getClause(tokens, cue, Break::And).first + 1 >= cue.first;
        if (gap.strength > Break::With && !isAppended)
            break;
        if (claim.isTreatment() || claim.isToothPosition())
            continue;
        claim.negated = isApplied = true;
        if (index == 0 || claims[index - 1].condition != claim.condition ||
            claims[index - 1].span.end != claim.span.first)
            break; // one finding may have two matches, as in "dark area"
    }
    return isApplied;
}

void markUncertainClaims(const Tokens& tokens, std::vector<Claim>& claims) {
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens[index];
        const Span word{index, index + 1};
        if (token.is('?')) {
            markQuestion(tokens, getQuestionScope(tokens, index), claims);
        } else if (token.role == Role::Query && !token.continues) {
            // The subject of a passive cue is before it: "caries was suspected in 14".
            const bool isPassive =
                std::ranges::contains(std::array{"was", "were", "been", "foi", "foram", "fue", "fueron"}, token.text);
            markQuestion(tokens,
                         {isPassive ? getClause(tokens, word, Break::Comma).first : index,
                          getClause(tokens, word, Break::Contrast).end},
                         claims);
        } else if (token.role == Role::Unassessed && !token.continues) {
            const Span clause = getClause(tokens, word, Break::Cause);
            for (Claim& claim : claims)
                if (claim.span.first >= clause.first && claim.span.first < clause.end)
                    claim.certainty = Certainty::Unclear;
        } else if (mayRetractFinding(tokens, index)) {
            const std::size_t next = findNextClaim(claims, {index, index});
            const Break maxBreak = token.role == Role::Normal ? Break::Contrast : Break::None;
            if (next > 0 && !claims[next - 1].isTreatment() && claims[next - 1].span.end <= index &&
                Gap(tokens, claims[next - 1].span.end, index).strength <= maxBreak)
                claims[next - 1].certainty = Certainty::Unclear;
        }
    }
}

} // namespace pantomo::reports
