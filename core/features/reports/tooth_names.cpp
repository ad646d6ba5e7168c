#include "core/domain/fdi.h"
#include "core/features/reports/teeth.h"

#include <algorithm>
#include <array>
#include <bitset>

namespace pantomo::reports {
namespace {

enum Attribute { Jaw, Side, Ordinal, Kind, Position, AttributeCount };
enum KindValue { Incisor, Canine, Premolar, Molar, Wisdom };

/// One word of a name. `value` is 0 for upper and right, 1 for lower and left, a KindValue, or a 0-based ordinal or
/// position.
struct NameWord {
    Attribute attribute = AttributeCount;
    int value = 0;
    bool isPlural = false;
    bool isDeciduous = false;
    std::size_t tokenCount = 1;
};

/// A noun phrase such as "upper right and left first molars". It names every combination of its attributes' values.
struct ToothName {
    std::array<std::bitset<8>, AttributeCount> values;
    bool isPlural = false;
    bool isDeciduous = false;
    bool hasBoth = false;
    bool hasAll = false;

    bool hasNoun() const { return values[Kind].any() || values[Position].any(); }

    /// Copies what a coordinated name states and this one omits: "upper right and lower left third molars".
    void inherit(const ToothName& other) {
        const bool isComplete = isPlural && values[Jaw].any(); // "lower third molars" are those of both sides
        if (values[Side].none() && !isComplete && !hasBoth && !hasAll)
            values[Side] = other.values[Side];
        if (values[Jaw].none() && !hasAll)
            values[Jaw] = other.values[Jaw];
        if (values[Ordinal].none() && (!hasNoun() || values[Kind] == other.values[Kind]))
            values[Ordinal] = other.values[Ordinal];
        if (!hasNoun()) {
            values[Kind] = other.values[Kind];
            values[Position] = other.values[Position];
            isDeciduous = other.isDeciduous;
        }
    }

    /// Bit n is the tooth at position n + 1 from the midline.
    std::bitset<8> getPositions() const {
        std::bitset<8> positions = values[Position];
        positions[2] = positions[2] || values[Kind][Canine];
        positions[7] = positions[7] || values[Kind][Wisdom];
        for (const KindValue kind : {Incisor, Premolar, Molar}) {
            if (!values[Kind][kind])
                continue;
            // "The upper molars" may be any of them, while "the premolars" are both.
            const std::bitset<8> ordinals = values[Ordinal].any()       ? values[Ordinal]
                                            : isPlural && kind != Molar ? 0b11
                                                                        : 0;
            if (ordinals.none() || (kind != Molar && ordinals[2]))
                return {};
            positions |= ordinals << (kind == Incisor ? 0 : kind == Premolar || isDeciduous ? 3 : 5);
        }
        return positions;
    }

    std::vector<int> getTeeth() const {
        // In "upper first and second molars" the plural says nothing about the side.
        const bool impliesBothSides = isPlural && values[Ordinal].count() <= 1 && values[Position].count() <= 1;
        std::bitset<8> jaws = values[Jaw];
        std::bitset<8> sides = values[Side];
        if (jaws.none() && (hasAll || (hasBoth && sides.count() == 1)))
            jaws = 0b11;
        if (sides.none() && (hasAll || hasBoth || impliesBothSides))
            sides = 0b11;
        const std::bitset<8> positions = getPositions();
        std::vector<int> teeth;
        for (const int tooth : fdi::all())
            if (fdi::isDeciduous(tooth) == isDeciduous && positions[fdi::position(tooth) - 1] &&
                jaws[fdi::isUpper(tooth) ? 0 : 1] && sides[fdi::isPatientRight(tooth) ? 0 : 1])
                teeth.push_back(tooth);
        return teeth;
    }
};

class NameReader {
public:
    NameReader(const Tokens& tokens, std::size_t first) : tokens_(tokens), span_{first, first + 1} {
        for (std::size_t index = first; index < tokens.size();) {
            const std::size_t tokenCount = readToken(index);
            if (tokenCount == 0)
                break;
            index += tokenCount;
        }
    }

    /// At least one token.
    Span getSpan() const { return span_; }

    const ToothName& getLastName() const { return names_.back(); }

    /// Completes a name without a noun, as in "all third molars except the upper right", from the name before it.
    void completeFrom(const ToothName& previous) {
        const Token& next = getToken(span_.end);
        const Token& before = getToken(span_.first - (getToken(span_.first - 1).filler ? 2 : 1));
        ToothName& name = names_.back();
        if (names_.size() > 1 || name.hasNoun() || (name.values[Jaw].none() && name.values[Side].none()) ||
            !(next.kind == Token::Kind::Mark || next.role == Role::Verb) ||
            !(before.hasRole({Role::Except, Role::Contrast, Role::Negation}) || before.is(';')))
            return;
        name.isPlural = previous.isPlural;
        name.inherit(previous);
    }

    /// Empty unless every coordinated name identifies its teeth.
    std::vector<int> getTeeth() {
        // "The upper centrals" are incisors, but "the upper left lateral wall" is no tooth.
        const Token& next = getToken(span_.end);
        if (incisorAdjective_ != nullptr && std::ranges::none_of(names_, &ToothName::hasNoun) &&
            (next.kind == Token::Kind::Mark || next.hasRole({Role::Verb, Role::With, Role::Stop, Role::And}))) {
            names_.back().values[Kind].set(Incisor);
            names_.back().isPlural = incisorAdjective_->text.ends_with('s');
        }
        for (std::size_t index = names_.size() - 1; index > 0; --index)
            names_[index - 1].inherit(names_[index]);
        std::vector<int> teeth;
        for (std::size_t index = 0; index < names_.size() && !isAmbiguous_; ++index) {
            if (index > 0)
                names_[index].inherit(names_[index - 1]);
            const std::vector<int> named = names_[index].getTeeth();
            if (named.empty())
                return {};
            std::ranges::copy_if(named, std::back_inserter(teeth),
                                 [&](int tooth) { return !std::ranges::contains(teeth, tooth); });
        }
        return teeth;
    }

private:
    const Token& getToken(std::size_t index) const {
        static const Token end{Token::Kind::Mark, "."};
        return index < tokens_.size() ? tokens_[index] : end;
    }

    /// A digit is an ordinal in "1st" and "1º", and a position in "lower left 7" and "upper 8s".
    NameWord readDigit(std::size_t index) const {
        const int value = getToken(index).text[0] - '1';
        const bool hasSuffix =
            getToken(index + 1).kind == Token::Kind::Word && getToken(index).end == getToken(index + 1).begin;
        const std::string& suffix = getToken(index + 1).text;
        if (hasSuffix && value < 3 &&
            std::ranges::contains(std::array{"st", "nd", "rd", "o", "os", "er", "do", "ro"}, suffix))
            return {Ordinal, value, false, false, 2};
        if (hasSuffix && suffix == "s")
            return {Position, value, true, false, 2};
        if (getToken(index + 1).is('\'') && getToken(index + 2).text == "s")
            return {Position, value, true, false, 3};
        const bool isDecimal = getToken(index + 2).kind == Token::Kind::Number && getToken(index + 1).is('.');
        return hasSuffix || isDecimal ? NameWord() : NameWord{Position, value};
    }

    NameWord readWord(std::size_t index) const {
        const Token& token = getToken(index);
        const auto offsetFrom = [&](Role first) { return std::to_underlying(token.role) - std::to_underlying(first); };
        const bool isPlural = token.text.ends_with('s') || token.text == "teeth";
        if (token.hasRole({Role::Upper, Role::Lower}))
            return {Jaw, offsetFrom(Role::Upper)};
        if (token.hasRole({Role::Right, Role::Left}))
            return {Side, offsetFrom(Role::Right)};
        if (token.role >= Role::First && token.role <= Role::Third)
            return {Ordinal, offsetFrom(Role::First)};
        if (token.role >= Role::Incisor && token.role <= Role::Wisdom)
            return {Kind, offsetFrom(Role::Incisor), isPlural};
        NameWord word;
        if (token.role == Role::Position)
            word = {Position, token.condition[0] - '1', isPlural};
        else if (token.role != Role::Tooth && token.text.size() == 1 && token.text[0] >= '1' && token.text[0] <= '8')
            word = readDigit(index);
        else if (token.isCapitalised && token.text.size() == 1 && token.text[0] >= 'a' && token.text[0] <= 'e')
            word = {Position, token.text[0] - 'a', false, true};
        if (word.attribute != Position)
            return word;
        // A position follows a jaw and replaces the noun. Before a noun or a unit, the number is a count or a size.
        const Token& next = getToken(index + word.tokenCount);
        const bool isCount = (next.role >= Role::Upper && next.role <= Role::Deciduous && next.role != Role::Both) ||
                             next.hasRole({Role::Unit, Role::ToothWord}) ||
                             (next.role == Role::None && next.text.ends_with('s'));
        const ToothName& name = names_.back();
        return isCount || name.values[Kind].any() ||
                       (name.values[Jaw].none() && !(name.hasAll && word.isPlural) && name.values[Position].none())
                   ? NameWord()
                   : word;
    }

    /// Returns the number of tokens consumed, or 0 at the end of the name.
    std::size_t readToken(std::size_t index) {
        const Token& token = tokens_[index];
        if (const NameWord word = readWord(index); word.attribute != AttributeCount) {
            addWord(word);
            if (token.text.starts_with("centra") || token.text.starts_with("latera"))
                incisorAdjective_ = &token;
            span_.end = index + word.tokenCount;
            return word.tokenCount;
        }
        if (token.hasRole({Role::All, Role::Both, Role::Deciduous})) {
            ToothName& name = isAfterConjunction_ && names_.back().hasNoun() ? startName() : names_.back();
            (token.role == Role::All ? name.hasAll : token.role == Role::Both ? name.hasBoth : name.isDeciduous) = true;
            span_.end = index + 1;
            return 1;
        }
        if (index == span_.first)
            return 0;
        if (token.role == Role::And || (token.is(',') && readWord(index + 1).attribute == lastAttribute_)) {
            isAfterConjunction_ = true;
            return 1;
        }
        ToothName& name = names_.back();
        name.isPlural |= token.text == "teeth";
        if (token.text.starts_with("quadrant") || token.text.starts_with("cuadrante")) {
            span_.end = name.hasNoun() ? index + 1 : span_.end;
            return 1;
        }
        const bool startsSentence = span_.first < 3 || getToken(span_.first - 3).endsSentence();
        if (token.is(',') && startsSentence && names_.size() == 1 && !name.hasNoun() && name.values[Ordinal].none())
            return isMissingLocation(index + 1) ? 1 : 0; // "On the left, the lower third molar"
        // "On the right side", "in the lower left quadrant", "do lado esquerdo".
        const bool introducesLocation =
            token.role == Role::Stop && !isAfterConjunction_ && isMissingLocation(index + 1);
        return token.filler || token.role == Role::ToothWord || introducesLocation ? 1 : 0;
    }

    /// Whether the words at `index` start with a jaw or a side that the current name lacks.
    bool isMissingLocation(std::size_t index) const {
        while (getToken(index).filler || getToken(index).role == Role::Both ||
               getToken(index).text.starts_with("quadrant") || getToken(index).text.starts_with("cuadrante"))
            ++index;
        const Attribute attribute = readWord(index).attribute;
        return attribute <= Side && names_.back().values[attribute].none();
    }

    ToothName& startName() {
        isAfterConjunction_ = false;
        lastAttribute_ = AttributeCount;
        return names_.emplace_back();
    }

    void addWord(const NameWord& word) {
        if (isAfterConjunction_ && word.attribute != lastAttribute_)
            startName();
        ToothName& name = names_.back();
        std::bitset<8>& values = name.values[word.attribute];
        const bool isRepeated = values.any() && !values[word.value] && !isAfterConjunction_;
        isAmbiguous_ = isAmbiguous_ || (isRepeated && word.attribute <= Ordinal);
        values.set(word.value);
        name.isPlural |= word.isPlural;
        name.isDeciduous |= word.isDeciduous;
        lastAttribute_ = word.attribute;
        isAfterConjunction_ = false;
    }

    const Tokens& tokens_;
    Span span_;
    std::vector<ToothName> names_{1};
    Attribute lastAttribute_ = AttributeCount;
    bool isAfterConjunction_ = false;
    bool isAmbiguous_ = false;
    const Token* incisorAdjective_ = nullptr;
};

bool hasNumberBeside(const Tokens& tokens, Span span) {
    std::size_t after = span.end;
    while (after < tokens.size() &&
           (tokens[after].is('(') || tokens[after].is('#') || tokens[after].role == Role::ToothWord))
        ++after;
    return (after < tokens.size() && tokens[after].role == Role::Tooth) ||
           (span.first > 1 && tokens[span.first - 1].is('(') && tokens[span.first - 2].role == Role::Tooth);
}

} // namespace

std::vector<ToothMention> findNamedTeeth(const Tokens& tokens) {
    std::vector<ToothMention> mentions;
    ToothName previousName; // of the same sentence
    for (std::size_t index = 0; index < tokens.size();) {
        const Token& token = tokens[index];
        if (token.endsSentence())
            previousName = {};
        if ((token.role < Role::Upper || token.role > Role::Deciduous) &&
            (token.role == Role::Tooth || token.kind != Token::Kind::Number)) {
            ++index;
            continue;
        }
        NameReader reader(tokens, index);
        if (previousName.hasNoun())
            reader.completeFrom(previousName);
        std::vector<int> teeth = reader.getTeeth();
        if (!teeth.empty())
            previousName = reader.getLastName();
        if (!teeth.empty() && !hasNumberBeside(tokens, reader.getSpan()))
            mentions.push_back({reader.getSpan(), std::move(teeth)});
        index = reader.getSpan().end;
    }
    return mentions;
}

} // namespace pantomo::reports
