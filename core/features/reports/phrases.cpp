#include "core/features/reports/phrases.h"

#include <algorithm>

namespace pantomo::reports {
namespace {

bool isContent(const Token& token) {
    const bool finding = token.role >= Role::Condition && token.role <= Role::Other;
    const bool anatomy =
        token.role >= Role::Upper && token.role <= Role::Deciduous && !token.hasRole({Role::Both, Role::Position});
    return token.kind == Token::Kind::Word && (finding || anatomy || token.role == Role::None);
}

std::string_view singular(std::string_view word) {
    if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("is"))
        word.remove_suffix(1);
    if (word.size() > 4 && word.ends_with('e')) // lesión and lesiones, radicular and radiculares
        word.remove_suffix(1);
    return word;
}

} // namespace

std::string phraseKey(const Tokens& tokens, Span span) {
    std::string key;
    for (std::size_t at = span.first; at < span.end; ++at)
        if (!tokens[at].filler)
            (key += key.empty() ? "" : " ") += singular(tokens[at].text);
    return key;
}

std::vector<Span> chunk(const Tokens& tokens, Span within) {
    std::vector<Span> spans;
    bool open = false;
    bool hasCondition = false;
    for (std::size_t at = within.first; at < within.end; ++at) {
        const Token& token = tokens[at];
        if (!isContent(token)) {
            open = open && token.role == Role::Filler;
            continue;
        }
        // "Incomplete root filling" is two findings, and a phrase stands for one.
        const bool startsCondition = token.role == Role::Condition && !token.continues;
        if (!open || (startsCondition && hasCondition)) {
            spans.push_back({at, at});
            hasCondition = false;
        }
        open = true;
        hasCondition |= startsCondition;
        spans.back().end = at + 1;
    }
    return spans;
}

std::vector<Span> locate(const Tokens& tokens, std::string_view phrase) {
    Tokens words = tokenize(phrase);
    while (!words.empty() && words.back().kind == Token::Kind::Mark)
        words.pop_back();
    std::vector<Span> places;
    const auto same = [](const Token& a, const Token& b) { return singular(a.text) == singular(b.text); };
    for (auto at = tokens.begin(); !words.empty();) {
        at = std::search(at, tokens.end(), words.begin(), words.end(), same);
        if (at == tokens.end())
            break;
        const auto first = static_cast<std::size_t>(at++ - tokens.begin());
        places.push_back({first, first + words.size()});
    }
    return places;
}

std::vector<PhraseGroup> groupPhrases(const std::vector<PhraseCount>& phrases, const PhraseDecisions& decisions,
                                      int threshold) {
    std::map<std::pair<std::string, std::string>, PhraseGroup> byName;
    for (const PhraseCount& phrase : phrases) {
        const auto decision = decisions.find(phrase.key);
        const std::string& merged =
            decision == decisions.end() || decision->second.group.empty() ? phrase.key : decision->second.group;
        PhraseGroup& group = byName[{phrase.condition, phrase.condition.empty() ? merged : ""}];
        group.condition = phrase.condition;
        group.count += phrase.count;
        group.variants.push_back(phrase);
    }
    std::vector<PhraseGroup> groups;
    for (auto& [name, group] : byName) {
        const bool initial = group.condition.empty() && name.second.size() < 2; // M and D for a tooth's surfaces
        if (group.count <= threshold || initial)
            continue;
        std::ranges::stable_sort(group.variants, std::greater(), &PhraseCount::count);
        group.name = group.condition.empty() ? group.variants.front().text : group.condition;
        groups.push_back(std::move(group));
    }
    std::ranges::stable_sort(groups, std::greater(), &PhraseGroup::count);
    return groups;
}

} // namespace pantomo::reports
