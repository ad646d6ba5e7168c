#include "core/features/reports/tokens.h"

#include "core/base/qt/convert.h"

#include <set>

namespace pantomo::reports {
namespace {

bool isLetter(char c) {
    return c >= 'a' && c <= 'z';
}

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isAscii(char c) {
    return (c & 0x80) == 0;
}

char foldAscii(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::string foldBeyondAscii(std::string_view character) {
    if (character == "×")
        return "*";
    if (character == "º" || character == "ª" || character == "°")
        return "o";
    QString plain;
    for (const QChar c : toQt(character).normalized(QString::NormalizationForm_KD).toLower()) {
        if (c.category() == QChar::Punctuation_Dash || c == u'−')
            plain += '-';
        else if (c.isLetterOrNumber() || c.unicode() < 0x80)
            plain += c;
        else if (!c.isMark() && c.category() != QChar::Other_Format)
            plain += ' ';
    }
    return plain.toStdString();
}

/// The folded text, and for each of its bytes where in the source it came from.
struct Folded {
    std::string text;
    std::vector<std::size_t> source;

    explicit Folded(std::string_view original) {
        text.reserve(original.size());
        source.reserve(original.size() + 1);
        for (std::size_t at = 0, end = 0; at < original.size(); at = end) {
            for (end = at + 1; end < original.size() && (original[end] & 0xC0) == 0x80;)
                ++end;
            if (end - at == 1)
                text += foldAscii(original[at]);
            else
                text += foldBeyondAscii(original.substr(at, end - at));
            source.resize(text.size(), at);
        }
        source.push_back(original.size());
    }

    char operator[](std::size_t at) const { return at < text.size() ? text[at] : ' '; }
    bool inWord(std::size_t at) const { return isLetter((*this)[at]) || ((*this)[at] & 0x80) != 0; }
};

std::size_t endOfWord(const Folded& text, std::size_t begin) {
    std::size_t end = begin;
    while (text.inWord(end))
        ++end;
    if (end - begin == 1 && text[end] == '/')
        return end + (text.inWord(end + 1) && !text.inWord(end + 2) ? 2 : 1);
    return end;
}

/// Rewrites the tokens of "doesn't", which end `tokens`, as "does" and "not".
void expandContraction(Tokens& tokens) {
    const std::size_t count = tokens.size();
    const std::size_t stemIndex = count - (count > 2 && tokens[count - 2].is('\'') ? 3 : 2);
    if (count < 2 || tokens.back().text != "t" || !tokens[stemIndex].text.ends_with('n'))
        return;
    static const std::set<std::string_view> stems = {"isn",   "aren", "wasn", "weren",  "hasn",    "haven", "hadn",
                                                     "doesn", "don",  "didn", "couldn", "shouldn", "can"};
    Token& stem = tokens[stemIndex];
    if (!stems.contains(stem.text))
        return;
    if (stem.text == "can") {
        stem.text = "cannot";
        stem.end = tokens.back().end;
    } else {
        stem.text.pop_back();
        tokens[stemIndex + 1] = {Token::Kind::Word, "not", stem.end, tokens.back().end};
    }
    tokens.resize(stemIndex + (stem.text == "cannot" ? 1 : 2));
}

} // namespace

std::string fold(std::string_view text) {
    return Folded(text).text;
}

Tokens tokenize(std::string_view text) {
    const Folded folded(text);
    Tokens tokens;
    tokens.reserve(text.size() / 4);
    for (std::size_t at = 0, end = 0; at < folded.text.size(); at = end) {
        end = at + 1;
        Token::Kind kind = Token::Kind::Mark;
        if (folded.inWord(at)) {
            kind = Token::Kind::Word;
            end = endOfWord(folded, at);
        } else if (isDigit(folded[at])) {
            kind = Token::Kind::Number;
            while (isDigit(folded[end]))
                ++end;
        } else if (folded[at] <= ' ' || (folded[at] == '-' && at > 0 && folded.inWord(at - 1) && folded.inWord(end))) {
            continue;
        }
        tokens.push_back({kind, folded.text.substr(at, end - at), folded.source[at], folded.source[end]});
        Token& token = tokens.back();
        const std::string_view source = text.substr(token.begin, token.end - token.begin);
        if (source == "é" || source == "É")
            token.text = "eh";
        token.isCapitalised = kind == Token::Kind::Word &&
                              (isAscii(source.front()) ? !isLetter(source.front()) : toQt(source).front().isUpper());
        expandContraction(tokens);
    }
    return tokens;
}

std::string_view textOf(std::string_view source, const Tokens& tokens, Span span) {
    return source.substr(tokens[span.first].begin, tokens[span.end - 1].end - tokens[span.first].begin);
}

} // namespace pantomo::reports
