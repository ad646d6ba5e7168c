#include "core/features/reports/cues.h"

#include "core/features/reports/clauses.h"

#include <optional>

namespace pantomo::reports {
namespace {

void assignRole(Tokens& tokens, Span span, Role role) {
    for (std::size_t index = span.first; index < span.end; ++index)
        tokens[index].role = role;
}

/// The match after `negation` that it governs, at most three words away.
std::optional<Span> findGovernedMatch(const Tokens& tokens, Span negation) {
    constexpr int maxWordCount = 3;
    int wordCount = 0;
    for (std::size_t index = negation.end; index < tokens.size() && wordCount <= maxWordCount; ++index) {
        const Token& token = tokens[index];
        if (token.hasRole({Role::Healed, Role::Removed, Role::Change, Role::Spread})) {
            Span match{index, index + 1};
            while (match.end < tokens.size() && tokens[match.end].continues)
                ++match.end;
            return match;
        }
        if (tokens[negation.first].text == "neither" && token.hasRole({Role::Tooth, Role::ToothWord, Role::Or}))
            continue;
        if (token.kind == Token::Kind::Mark || !token.hasRole({Role::None, Role::Stop, Role::Filler, Role::Verb,
                                                               Role::Repeats, Role::Quantity, Role::Range}))
            break;
        wordCount += token.filler ? 0 : 1;
    }
    return std::nullopt;
}

bool isFollowedByTeeth(const Tokens& tokens, Span cue) {
    for (std::size_t index = cue.end; index < tokens.size(); ++index) {
        if (tokens[index].role == Role::Tooth)
            return true;
        if (tokens[index].role == Role::Condition ||
            (tokens[index].role != Role::Or && Gap(tokens, index, index + 1).strength >= Break::And))
            break;
    }
    return false;
}

/// Whether `negation` denies a relation between a tooth and another tooth's lesion, in words that the lexicon lacks:
/// "31 is not part of the lesion of 41".
bool deniesRelation(const Tokens& tokens, Span negation) {
    const Span clause = getClause(tokens, negation, Break::With);
    std::size_t finding = negation.end;
    while (finding < clause.end && !tokens[finding].hasRole({Role::Condition, Role::Tooth}))
        ++finding;
    if (finding == clause.end || tokens[finding].role != Role::Condition || tokens[finding - 1].text != "the" ||
        tokens[negation.first].text != "not")
        return false;
    return Gap(tokens, clause.first, negation.first).has(Role::Tooth) && Gap(tokens, negation.end, finding).words > 0 &&
           Gap(tokens, finding, clause.end).has(Role::Tooth);
}

/// "The one at 46" and "a new one" repeat the last lesion of their sentence.
void resolveAnaphora(Tokens& tokens) {
    std::string_view condition;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        Token& token = tokens[index];
        if (token.role == Role::Condition || (token.endsSentence() && token.role != Role::Tooth))
            condition = token.condition;
        const bool isPronoun =
            token.role == Role::Position && token.text.starts_with("one") && index >= 2 &&
            (tokens[index - 1].filler || (tokens[index - 2].filler && tokens[index - 1].role == Role::None));
        if (isPronoun &&
            (condition == "periapical_rarefaction" || condition == "caries" || condition == "root_fragment")) {
            token.role = Role::Condition;
            token.condition = condition;
        }
    }
}

} // namespace

void resolveCues(Tokens& tokens) {
    resolveAnaphora(tokens);
    for (const Span& cue : findMatches(tokens, Role::Spares, Role::Spares))
        if (cue.end - cue.first > 1 && !isFollowedByTeeth(tokens, cue))
            tokens[cue.first].role = Role::Normal;
    for (const Span& negation : findMatches(tokens, Role::Absent, Role::Negation)) {
        const std::optional<Span> match = findGovernedMatch(tokens, negation);
        if (!match && deniesRelation(tokens, negation)) {
            assignRole(tokens, negation, Role::Normal);
            tokens[negation.end].role = Role::Spares;
        }
        // A denial such as "not seen" governs only an infinitive: "is not seen to extend to 45".
        if (!match || (tokens[negation.first].role == Role::Denial && tokens[negation.end].text != "to"))
            continue;
        if (tokens[match->first].role == Role::Spread) {
            assignRole(tokens, negation, isFollowedByTeeth(tokens, *match) ? Role::Spares : Role::Normal);
            assignRole(tokens, *match, Role::Spares);
            continue;
        }
        // "Neither grown nor healed" denies two changes, whereas "no change or caries" also denies a finding.
        Span changes = *match;
        while (changes.end + 1 < tokens.size() && tokens[changes.end].role == Role::Or &&
               tokens[changes.end + 1].hasRole({Role::Healed, Role::Removed, Role::Change}))
            changes.end += 2;
        if (changes.end == tokens.size() || tokens[changes.end].role != Role::Or) {
            assignRole(tokens, negation, Role::Stop);
            assignRole(tokens, changes, Role::Stop);
        }
    }
    for (std::size_t index = 0; index + 1 < tokens.size(); ++index)
        if (tokens[index].role == Role::Former && tokens[index + 1].role == Role::Condition)
            tokens[index].role = Role::Healed; // "the site of the former lesion"
    for (Token& token : tokens)
        if (token.role == Role::Change)
            token.role = Role::Stop;
}

} // namespace pantomo::reports
