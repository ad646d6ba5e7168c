#include "core/domain/fdi.h"
#include "core/features/reports/teeth.h"

#include <algorithm>
#include <array>

namespace pantomo::reports {
namespace {

/// The teeth of one arch from `from` to `to`. Only the two themselves if no arch has both.
std::vector<int> along(int from, int to) {
    if (fdi::isUpper(from) != fdi::isUpper(to) || fdi::isDeciduous(from) != fdi::isDeciduous(to))
        return {from, to};
    std::vector<int> teeth = {from};
    const int step = fdi::archPlace(from) < fdi::archPlace(to) ? 1 : -1;
    while (teeth.back() != to) {
        const int tooth = teeth.back();
        const int outwards = fdi::isPatientRight(tooth) ? -step : step;
        teeth.push_back(fdi::position(tooth) + outwards == 0 ? fdi::mirrored(tooth) : tooth + outwards);
    }
    return teeth;
}

/// Universal numbers run around the mouth from the upper right, through `perQuadrant` teeth in each quadrant.
int fromUniversal(int index, int perQuadrant, int firstQuadrant) {
    if (index < 0 || index >= 4 * perQuadrant)
        return 0;
    const int quadrant = index / perQuadrant;
    const int step = index % perQuadrant;
    return (firstQuadrant + quadrant) * 10 + (quadrant % 2 == 0 ? perQuadrant - step : step + 1);
}

class NumberReader {
public:
    NumberReader(const Tokens& tokens, Numbering numbering) : tokens_(tokens), numbering_(numbering) {}

    std::vector<ToothMention> read() {
        for (std::size_t at = 0; at < tokens_.size();) {
            std::size_t end = endOfDate(at);
            if (end == at)
                end = readTooth(at);
            at = std::max(end, at + 1);
        }
        return std::move(found_);
    }

private:
    const Token& token(std::size_t at) const {
        static const Token beyond{Token::Kind::Mark, "."};
        return at < tokens_.size() ? tokens_[at] : beyond;
    }
    bool isNumber(std::size_t at) const { return token(at).kind == Token::Kind::Number; }
    int value(std::size_t at) const { return token(at).text.size() > 4 ? 0 : std::stoi(token(at).text); }
    bool touchesNext(std::size_t at) const { return at + 1 < tokens_.size() && token(at).end == token(at + 1).begin; }

    /// Whether one of `marks`, and then a number, follow this number with no spaces.
    bool goesOn(std::size_t at, std::string_view marks) const {
        return isNumber(at) && isNumber(at + 2) && touchesNext(at) && touchesNext(at + 1) &&
               marks.contains(token(at + 1).text);
    }

    /// The word that introduces a number, past colons and fillers.
    const Token& before(std::size_t at) const {
        while (token(at - 1).is(':') || token(at - 1).role == Role::Filler)
            --at;
        return token(at - 1);
    }
    bool announced(std::size_t at) const { return before(at).is('#') || before(at).role == Role::ToothWord; }
    bool continuesList(std::size_t at) const {
        const Token& link = token(at - 1);
        return !found_.empty() && at - found_.back().span.end <= 2 &&
               (link.kind == Token::Kind::Mark || link.role == Role::And || link.role == Role::Or ||
                link.role == Role::Range);
    }

    /// `at` itself if no date or time starts there.
    std::size_t endOfDate(std::size_t at) const {
        if (goesOn(at, ":") && value(at) <= 24 && !announced(at))
            return at + 3;
        if (!goesOn(at, "/-."))
            return at;
        const std::string& mark = token(at + 1).text;
        std::vector<int> parts = {value(at)};
        std::size_t last = at;
        for (; goesOn(last, mark); last += 2)
            parts.push_back(value(last + 2));
        const bool year = std::ranges::any_of(parts, [](int part) { return part > 99; });
        // 11/12/13 are neighbours, and 14/11/23 is a day.
        const bool day = parts.size() == 3 && parts[0] <= 31 && parts[1] <= 12 && !announced(at) &&
                         !(std::ranges::all_of(parts, fdi::isValid) && along(parts[0], parts[2]) == parts);
        return year || day || before(at).role == Role::Quantity ? last + 1 : at;
    }

    /// Whether the number that ends here measures something: "12 mm", "12 x 15 mm", "12-15 mm", "45-year-old".
    bool measures(std::size_t first, std::size_t end) const {
        const Token& next = token(end);
        if (next.role == Role::Unit || next.is('%') || (next.is('-') && token(end + 1).role == Role::Unit))
            return true;
        if (next.filler && token(end + 1).role == Role::Unit)
            return true; // 14 de novembro
        if (!isNumber(end + 1))
            return false;
        if (next.text == "x" || next.is('*'))
            return true;
        const bool range = next.role == Role::Range || (next.is('-') && touchesNext(end));
        return range && !announced(first) && value(first) <= value(end + 1) &&
               token(endOfNumber(end + 1)).role == Role::Unit;
    }

    std::size_t endOfNumber(std::size_t at) const {
        const bool decimal = goesOn(at, ".") || (goesOn(at, ",") && token(at + 2).text.size() == 1 &&
                                                 (numbering_ == Numbering::Fdi || token(at + 3).role == Role::Unit));
        return at + (decimal ? 3 : 1);
    }

    /// "UR6" and "LLE", as written in Britain.
    int palmer(std::size_t at, std::size_t& end) const {
        constexpr std::array<std::string_view, 4> quadrants = {"ur", "ul", "ll", "lr"};
        const std::string_view text = token(at).text;
        const auto quadrant = static_cast<int>(std::ranges::find(quadrants, text.substr(0, 2)) - quadrants.begin()) + 1;
        if (quadrant > 4)
            return 0;
        if (text.size() == 3 && token(at).role == Role::None)
            return text[2] >= 'a' && text[2] <= 'e' ? (quadrant + 4) * 10 + text[2] - 'a' + 1 : 0;
        if (text.size() != 2 || !isNumber(at + 1) || token(at + 1).text.size() != 1)
            return 0;
        end = at + 2;
        return quadrant * 10 + value(at + 1);
    }

    int fdiNumber(std::size_t at, std::size_t end) const {
        if (end - at == 1)
            return token(at).text.size() == 2 ? value(at) : 0;
        const bool dotted = token(at).text.size() == 1 && token(at + 1).is('.') && token(at + 2).text.size() == 1;
        return dotted ? value(at) * 10 + value(at + 2) : 0;
    }

    int universalNumber(std::size_t at, std::size_t end) const {
        // A bare small number before a noun counts it: "2 canals".
        const bool counts =
            value(at) < 10 && token(end).kind == Token::Kind::Word &&
            (token(end).role == Role::None || token(end).role == Role::ToothWord || token(end).text.ends_with('s')) &&
            token(end).role != Role::Verb && token(end).condition != "caries";
        const bool isObject = token(at - 1).hasRole({Role::Verb, Role::With}) && token(end).kind == Token::Kind::Word &&
                              !token(end).hasRole({Role::And, Role::Or, Role::Range}); // "has 3 obturated canals"
        const bool isOrdinal = touchesNext(at) && token(end).kind == Token::Kind::Word;
        return end - at > 1 || isOrdinal ||
                       ((counts || (isObject && value(at) < 10)) && !announced(at) && !continuesList(at))
                   ? 0
                   : fromUniversal(value(at) - 1, 8, 1);
    }

    /// Returns where to read on.
    std::size_t readTooth(std::size_t at) {
        std::size_t end = at + 1;
        int tooth = 0;
        if (isNumber(at)) {
            end = endOfNumber(at);
            const bool factor = isNumber(at - 2) && (token(at - 1).text == "x" || token(at - 1).is('*'));
            if (factor || before(at).role == Role::Quantity || measures(at, end))
                return end;
            tooth = numbering_ == Numbering::Fdi ? fdiNumber(at, end) : universalNumber(at, end);
        } else if (numbering_ == Numbering::Universal && token(at).kind == Token::Kind::Word &&
                   token(at).text.size() == 1) {
            const bool listed =
                continuesList(at) && fdi::isDeciduous(found_.back().teeth.back()) && token(at).role == Role::None;
            tooth = announced(at) || listed ? fromUniversal(token(at).text[0] - 'a', 5, 5) : 0;
        } else {
            tooth = palmer(at, end);
        }
        if (!fdi::isValid(tooth))
            return end;
        add({at, end}, tooth);
        return !isNumber(at) && isNumber(end - 1) ? readPalmerPositions(end, tooth / 10) : end;
    }

    /// Appends the further positions of "UL6,7", "LR5, 6 and 7" or "UR4-6" to the last mention. Returns their end.
    std::size_t readPalmerPositions(std::size_t index, int quadrant) {
        for (; isNumber(index + 1) && token(index + 1).text.size() == 1; index += 2) {
            const Token& link = token(index);
            const Token& next = token(index + 2);
            const int tooth = quadrant * 10 + value(index + 1);
            const bool isRangeEnd = link.is('-') || link.role == Role::Range;
            const bool isCount = next.hasRole({Role::Unit, Role::ToothWord}) || goesOn(index + 1, ".") ||
                                 (next.kind == Token::Kind::Word && next.role == Role::None) ||
                                 measures(index + 1, index + 2);
            if (!(isRangeEnd || link.is(',') || link.is('/') || link.is('&') || link.is('+') ||
                  link.role == Role::And) ||
                isCount || !fdi::isValid(tooth))
                break;
            ToothMention& mention = found_.back();
            const std::vector<int> teeth = isRangeEnd ? along(mention.teeth.back(), tooth) : std::vector{0, tooth};
            mention.teeth.insert(mention.teeth.end(), teeth.begin() + 1, teeth.end());
            mention.span.end = index + 2;
        }
        return index;
    }

    void add(Span span, int tooth) {
        if (!found_.empty() && found_.back().teeth.size() == 1 && isRange(found_.back().span, span))
            found_.back() = {{found_.back().span.first, span.end}, along(found_.back().teeth[0], tooth)};
        else
            found_.push_back({span, {tooth}});
    }

    bool isRange(Span from, Span to) const {
        const Token& link = token(from.end);
        if (link.is('-')) // 16-26-36 is a list
            return to.first - from.end == (token(from.end + 1).is('#') ? 2U : 1U) && !goesOn(to.end - 1, "-") &&
                   !goesOn(from.first - 2, "-");
        for (std::size_t at = from.end + 1; at < to.first; ++at)
            if (!token(at).filler && !token(at).is('#') && token(at).role != Role::ToothWord &&
                token(at).role != Role::Range)
                return false;
        return link.role == Role::Range && to.first > from.end;
    }

    const Tokens& tokens_;
    Numbering numbering_;
    std::vector<ToothMention> found_;
};

} // namespace

std::vector<ToothMention> findNumberedTeeth(const Tokens& tokens, Numbering numbering) {
    return NumberReader(tokens, numbering).read();
}

std::vector<ToothMention> markTeeth(Tokens& tokens, Numbering numbering) {
    const auto mark = [&](std::vector<ToothMention> mentions) {
        for (const ToothMention& mention : mentions)
            for (std::size_t at = mention.span.first; at < mention.span.end; ++at)
                tokens[at].role = Role::Tooth;
        return mentions;
    };
    std::vector<ToothMention> mentions = mark(findNumberedTeeth(tokens, numbering));
    std::ranges::move(mark(findNamedTeeth(tokens)), std::back_inserter(mentions));
    std::ranges::sort(mentions, {}, [](const ToothMention& mention) { return mention.span.first; });
    return mentions;
}

} // namespace pantomo::reports
