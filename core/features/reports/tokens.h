#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace pantomo::reports {

/// What words do in a report. Each but the first three is a section of the lexicon files, where docs/reports.md
/// explains it. When two rules match the same words, the earlier role wins.
enum class Role {
    None,
    Tooth,
    Condition,
    // Findings that take teeth.
    Retained,
    Missing,
    Normal,
    Other,
    // Words that cancel a finding or a tooth.
    Absent,
    Denial,
    Negation,
    Healed,
    Removed,
    Mimic,
    Advice,
    Except,
    // Words that make a finding uncertain, or answer a question.
    Query,
    Unassessed,
    Affirmation,
    // Words that a negation can govern instead of a finding.
    Change,
    Spread,
    Recurrence,
    // Words between findings and teeth.
    Spares,
    Cause,
    Repeats,
    Suggests,
    Reference,
    With,
    And,
    Or,
    Contrast,
    Verb,
    Respectively,
    Former,
    Latter,
    Everywhere,
    // Words around numbers.
    Range,
    Unit,
    Quantity,
    ToothWord,
    // Parts of a tooth's name.
    Upper,
    Lower,
    Right,
    Left,
    All,
    Both,
    First,
    Second,
    Third,
    Incisor,
    Canine,
    Premolar,
    Molar,
    Wisdom,
    Position,
    Deciduous,
    // Words with no meaning of their own.
    Stop,
    Filler,
    // Properties of single words, which give a token no role.
    Abbreviation,
    Vocabulary,
    Identity,
    Foreign,
};

/// A word, a run of digits or one punctuation mark.
struct Token {
    enum class Kind { Word, Number, Mark };

    Kind kind = Kind::Word;
    std::string text;      ///< lower case, with no accents
    std::size_t begin = 0; ///< in bytes of the source
    std::size_t end = 0;
    Role role = Role::None;
    std::string_view condition; ///< or a Role::Position's digit; it points into the lexicon or the user's decisions
    bool continues = false;     ///< it is in the same match as the token before it
    bool filler = false;        ///< an article or "of", whatever its role
    bool isCapitalised = false;
    bool isKnown = false;    ///< some language of the lexicon has the word
    bool isIdentity = false; ///< it introduces a name, an address or an identifier
    bool isUnlisted = false; ///< it names a condition, but the language model did not list it

    bool hasRole(std::initializer_list<Role> roles) const { return std::ranges::contains(roles, role); }
    bool is(char mark) const { return kind == Kind::Mark && text[0] == mark; }
    bool endsSentence() const { return is('.') || is('!') || is('?'); }
};

using Tokens = std::vector<Token>;

/// Tokens `first` up to but not including `end`.
struct Span {
    std::size_t first = 0;
    std::size_t end = 0;
};

/// Lower case with no accents, and with typographic dashes and spaces made plain.
std::string fold(std::string_view text);

/// A hyphen between letters separates words and is dropped. Shorthand such as "w/o" and "c/" stays one word.
/// The Portuguese verb "é" becomes "eh", which distinguishes it from the conjunction "e".
Tokens tokenize(std::string_view text);

/// The source text of a span.
std::string_view textOf(std::string_view source, const Tokens& tokens, Span span);

} // namespace pantomo::reports
