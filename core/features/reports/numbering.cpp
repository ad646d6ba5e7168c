#include "core/features/reports/numbering.h"

#include "core/domain/fdi.h"
#include "core/domain/stored_text.h"
#include "core/features/reports/unreadable.h"

#include <algorithm>
#include <array>

namespace pantomo::reports {
namespace {

constexpr int maxUniversalNumber = 32;

int parseToothNumber(const Token& token) {
    return token.kind == Token::Kind::Number && token.text.size() <= 2 ? std::stoi(token.text) : 0;
}

/// Whether the context marks the mention as a tooth and not as a count, a day or a house number.
bool isInToothContext(const Tokens& tokens, Span mention, std::size_t previousEnd) {
    if (mention.first == 0)
        return mention.end < tokens.size() && (tokens[mention.end].is(':') || tokens[mention.end].role == Role::Verb);
    const Token& before = tokens[mention.first - 1];
    if (before.is('#') || before.is('[') || before.role == Role::ToothWord)
        return true;
    const bool isListed =
        previousEnd > 0 && mention.first - previousEnd <= 2 && (before.is(',') || before.role == Role::And);
    const bool followsFinding = before.role == Role::Condition || before.is(':') ||
                                (mention.first > 1 && tokens[mention.first - 2].role == Role::Condition &&
                                 (before.filler || before.role == Role::Stop));
    const bool endsPhrase = mention.end == tokens.size() || tokens[mention.end].kind == Token::Kind::Mark ||
                            tokens[mention.end].hasRole({Role::And, Role::Verb, Role::With});
    return (isListed || followsFinding) && endsPhrase;
}

/// The kind of tooth that directly precedes `mention`, as in "molar #14", or follows it in parentheses.
Role findToothKind(const Tokens& tokens, Span mention) {
    const auto isKind = [](const Token& token) { return token.role >= Role::Incisor && token.role <= Role::Wisdom; };
    std::size_t index = mention.first;
    while (index > 0 &&
           (tokens[index - 1].is('(') || tokens[index - 1].is('#') || tokens[index - 1].role == Role::ToothWord))
        --index;
    if (index > 0 && isKind(tokens[index - 1]))
        return index > 1 && tokens[index - 2].role == Role::Third ? Role::Wisdom : tokens[index - 1].role;
    if (mention.end == tokens.size() || !tokens[mention.end].is('('))
        return Role::None;
    for (index = mention.end + 1; index < tokens.size() && tokens[index].role >= Role::Upper; ++index)
        if (isKind(tokens[index]))
            return tokens[index - 1].role == Role::Third ? Role::Wisdom : tokens[index].role;
    return Role::None;
}

bool isToothOfKind(int tooth, Role kind) {
    const int position = fdi::position(tooth);
    return kind == Role::Wisdom ? position == 8
                                : kind == (position <= 2   ? Role::Incisor
                                           : position == 3 ? Role::Canine
                                           : position <= 5 ? Role::Premolar
                                                           : Role::Molar);
}

} // namespace

void NumberingEvidence::addDeclaration(const Tokens& tokens) {
    constexpr std::array<std::string_view, 6> systemWords = {"numbering", "notation",   "system",
                                                             "numeracao", "numeracion", "sistema"};
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const auto isSystemWord = [&](std::size_t other) {
            return other < tokens.size() && std::ranges::contains(systemWords, tokens[other].text);
        };
        hasFdiOnlyNumber_ = hasFdiOnlyNumber_ || tokens[index].text == "fdi";
        isDeclaredUniversal_ = isDeclaredUniversal_ || (tokens[index].text == "universal" &&
                                                        (isSystemWord(index + 1) || isSystemWord(index + 2) ||
                                                         isSystemWord(index - 1) || isSystemWord(index - 2)));
    }
}

void NumberingEvidence::addItem(const Tokens& tokens, bool isEnglish) {
    for (const ToothMention& mention : findNumberedTeeth(tokens, Numbering::Fdi)) {
        const Span span = mention.span;
        if (tokens[span.first].kind != Token::Kind::Number)
            continue;
        const bool hasSign = span.first > 0 && tokens[span.first - 1].is('#');
        const bool isFdiOnly =
            tokens[span.first].text.size() == 1 ||
            std::max(parseToothNumber(tokens[span.first]), parseToothNumber(tokens[span.end - 1])) > maxUniversalNumber;
        hasFdiOnlyNumber_ = hasFdiOnlyNumber_ || isFdiOnly;
        hasSharedNumber_ = hasSharedNumber_ || !isFdiOnly;
        hasAmbiguousNumber_ = hasAmbiguousNumber_ || (!isFdiOnly && isEnglish);
        hasNumberSign_ = hasNumberSign_ || (hasSign && isEnglish);
    }
    std::size_t previousEnd = 0;
    for (const ToothMention& mention : findNumberedTeeth(tokens, Numbering::Universal)) {
        const Span span = mention.span;
        const bool isTooth = isInToothContext(tokens, span, previousEnd);
        previousEnd = isTooth ? span.end : 0;
        const bool hasSign = span.first > 0 && tokens[span.first - 1].is('#');
        // "Molar 14" is a molar only in the Universal system, and "premolar 14" is a premolar only in FDI.
        if (const int number = parseToothNumber(tokens[span.first]); isEnglish && fdi::isValid(number)) {
            const Role kind = findToothKind(tokens, span);
            const bool fitsFdi = isToothOfKind(number, kind);
            const bool fitsUniversal = isToothOfKind(mention.teeth.front(), kind);
            hasFdiOnlyNumber_ = hasFdiOnlyNumber_ || (fitsFdi && !fitsUniversal);
            hasUniversalToothKind_ = hasUniversalToothKind_ || (fitsUniversal && !fitsFdi);
        }
        for (const std::size_t index : {span.first, span.end - 1}) {
            const Token& token = tokens[index];
            const bool isUniversalOnly =
                token.kind == Token::Kind::Number
                    ? !fdi::isValid(parseToothNumber(token)) && tokens[span.first].kind == Token::Kind::Number
                    : token.text.size() == 1 && token.isCapitalised && isEnglish;
            if (isTooth && isUniversalOnly) {
                universalOnlyTeeth_.insert(index == span.first ? mention.teeth.front() : mention.teeth.back());
                hasNumberSign_ = hasNumberSign_ || hasSign;
            }
        }
    }
}

std::optional<Numbering> NumberingEvidence::decide(std::optional<Numbering> configured, std::optional<Numbering> batch,
                                                   bool isBatchMixed) const {
    if (indicatesFdi() && indicatesUniversal() && !configured)
        throw Unreadable(storedText("it has both FDI and Universal tooth numbers"));
    if (configured == Numbering::Fdi && indicatesUniversal())
        throw Unreadable(storedText("it has Universal tooth numbers, but the numbering is set to FDI"));
    if (configured == Numbering::Universal && indicatesFdi() && !indicatesUniversal())
        throw Unreadable(storedText("it has FDI tooth numbers, but the numbering is set to Universal"));
    if (configured)
        return configured;
    if (indicatesFdi() || indicatesUniversal())
        return indicatesFdi() ? Numbering::Fdi : Numbering::Universal;
    if (!universalOnlyTeeth_.empty() && batch != Numbering::Universal) {
        if (hasSharedNumber_ || batch)
            throw Unreadable(getAmbiguousNumberingProblem());
        return Numbering::Universal;
    }
    if (batch && (hasSharedNumber_ || !universalOnlyTeeth_.empty()))
        return batch;
    // American reports write "#14".
    if (hasAmbiguousNumber_ && (hasNumberSign_ || isBatchMixed))
        throw Unreadable(getAmbiguousNumberingProblem());
    return hasAmbiguousNumber_ ? std::nullopt : std::optional(Numbering::Fdi);
}

std::string getAmbiguousNumberingProblem() {
    return storedText("its tooth numbers could be FDI or Universal; choose the numbering in the settings, "
                      "or with --numbering");
}

void NumberingSurvey::addReport(const NumberingEvidence& evidence) {
    if (evidence.indicatesFdi() != evidence.indicatesUniversal())
        ++(evidence.indicatesFdi() ? fdiCount_ : universalCount_);
}

std::optional<Numbering> NumberingSurvey::getNumbering() const {
    if (isMixed() || fdiCount_ == universalCount_)
        return std::nullopt;
    return fdiCount_ > universalCount_ ? Numbering::Fdi : Numbering::Universal;
}

} // namespace pantomo::reports
