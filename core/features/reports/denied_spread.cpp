#include "core/features/reports/denied_spread.h"

#include "core/features/reports/clauses.h"

#include <array>
#include <optional>

namespace pantomo::reports {
namespace {

bool mayNameTooth(const Token& token) {
    return token.kind == Token::Kind::Number || (token.role >= Role::Upper && token.role <= Role::Deciduous);
}

/// One Role::Spread match and the clause around it.
class SpreadClause {
public:
    SpreadClause(Tokens& tokens, Span spread)
        : tokens_(tokens), spread_(spread), clause_(getClause(tokens, spread, Break::Comma)) {}

    void resolve() {
        if (!resolveLeadingSpread())
            resolveTrailingSpread();
    }

private:
    static constexpr int maxGapWordCount = 4;

    bool containsTooth(std::size_t first, std::size_t end) const {
        return std::any_of(tokens_.data() + first, tokens_.data() + std::max(first, end), mayNameTooth);
    }

    /// The first match in [first, end) with one of `roles`, or the last one if `isLast`.
    std::optional<Span> findMatch(std::size_t first, std::size_t end, std::initializer_list<Role> roles,
                                  bool isLast = false) const {
        std::optional<Span> match;
        for (std::size_t index = first; index < end; ++index) {
            if (!tokens_[index].hasRole(roles))
                continue;
            if (match && match->end == index && tokens_[index].continues)
                ++match->end;
            else if (!match || isLast)
                match = Span{index, index + 1};
        }
        return match;
    }

    /// The negation directly before the noun phrase that starts at `index`.
    std::optional<Span> findNegationBefore(std::size_t index) const {
        const auto negation = findMatch(clause_.first, index, {Role::Absent, Role::Negation}, true);
        if (!negation)
            return std::nullopt;
        const Gap gap(tokens_, negation->end, index);
        return gap.words <= maxGapWordCount && gap.strength == Break::None && !gap.has(Role::Condition) &&
                       !containsTooth(negation->end, index)
                   ? negation
                   : std::nullopt;
    }

    bool isDefinite(Span finding) const {
        constexpr std::array<std::string_view, 11> articles = {"the", "o",  "os",  "da",  "do", "das",
                                                               "la",  "el", "las", "los", "del"};
        const std::string& article = tokens_[finding.first - 1].text;
        return std::ranges::contains(articles, article) ||
               (article == "a" && finding.first > 1 && tokens_[finding.first - 2].text == "que");
    }

    /// The preposition that introduces the teeth to which the lesion has not spread.
    std::optional<Span> findTargetMarker(Span finding) const {
        constexpr std::array<std::string_view, 4> prepositions = {"para", "hacia", "onto", "into"};
        const bool isBetween =
            std::any_of(tokens_.data() + spread_.end, tokens_.data() + finding.first,
                        [](auto& token) { return token.text == "between" || token.text == "entre"; });
        for (std::size_t index = finding.end; index < clause_.end; ++index) {
            const Token& token = tokens_[index];
            const bool isMarker = token.role == Role::And
                                      ? isBetween
                                      : token.hasRole({Role::Range, Role::Reference, Role::Spread}) ||
                                            std::ranges::contains(prepositions, token.text);
            if (token.role == Role::Condition)
                break;
            if (isMarker && !token.continues && tokens_[index - 1].role != Role::Suggests &&
                containsTooth(index + 1, clause_.end))
                return Span{index, index + 1};
        }
        return std::nullopt;
    }

    /// "No spread of the lesion from 36 to 37", "extension of the lesion of 12 to 13 is not seen".
    bool resolveLeadingSpread() {
        const auto finding = findMatch(spread_.end, clause_.end, {Role::Condition});
        if (!finding || containsTooth(spread_.end, finding->first))
            return false;
        const Gap gap(tokens_, spread_.end, finding->first);
        if (gap.words > maxGapWordCount || gap.strength != Break::None)
            return false;
        const auto target = findTargetMarker(*finding);
        auto negation = findNegationBefore(spread_.first);
        if (!negation && target)
            negation = findMatch(target->end, clause_.end, {Role::Denial});
        // Without a target, a tooth before the negation is the spared one: "22 is not involved in the lesion of 21".
        if (!negation || (!target && (containsTooth(clause_.first, spread_.first) || !isDefinite(*finding))))
            return false;
        setRole(*negation, Role::Stop);
        setRole(spread_, Role::Stop);
        if (target)
            setRole(*target, Role::Spares);
        return true;
    }

    /// "No evidence that the lesion at 22 involves 23".
    void resolveTrailingSpread() {
        const auto finding = findMatch(clause_.first, spread_.first, {Role::Condition}, true);
        const auto negation = finding ? findNegationBefore(finding->first) : std::nullopt;
        if (!finding || !negation || !isDefinite(*finding) ||
            Gap(tokens_, finding->end, spread_.first).strength >= Break::And)
            return;
        setRole(*negation, Role::Stop);
        setRole(spread_, Role::Spares);
    }

    void setRole(Span span, Role role) {
        for (std::size_t index = span.first; index < span.end; ++index)
            tokens_[index].role = role;
    }

    Tokens& tokens_;
    Span spread_;
    Span clause_;
};

} // namespace

void resolveDeniedSpread(Tokens& tokens) {
    for (const Span& spread : findMatches(tokens, Role::Spread, Role::Spread))
        if (tokens[spread.first].role == Role::Spread) // an earlier match may have taken it as its target marker
            SpreadClause(tokens, spread).resolve();
}

} // namespace pantomo::reports
