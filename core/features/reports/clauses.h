#pragma once

#include "core/features/reports/tokens.h"

#include <bitset>
#include <utility>

namespace pantomo::reports {

/// How firmly the words between two things part them.
enum class Break {
    None = 0,
    With = 2,
    And = 4,
    Cause = 5,
    Comma = 6,
    CommaAnd = 8,
    Contrast = 14,
    Semicolon = 16,
    Sentence = 18
};

/// What stands between two places of an item.
struct Gap {
    Gap(const Tokens& tokens, std::size_t first, std::size_t end);

    bool has(Role role) const { return roles[static_cast<std::size_t>(role)]; }

    Break strength = Break::None;
    int words = 0; ///< but for fillers
    std::bitset<std::to_underlying(Role::Abbreviation)> roles;
};

enum class Certainty {
    Stated,
    Queried, ///< in a question, which another sentence may answer
    Unclear,
};

/// Something that a report says of teeth: a condition, or a finding that is none but has teeth of its own.
struct Claim {
    Span span;
    Role role = Role::Other;
    std::string_view condition;
    bool negated = false; ///< denied, or only advised
    Certainty certainty = Certainty::Stated;

    bool isTreatment() const {
        return condition == "endodontic_treatment" || condition == "metallic_core" ||
               condition == "extensive_restoration";
    }
    bool isToothPosition() const {
        return role == Role::Retained || condition == "included_impacted" || condition == "unfavorable_eruption" ||
               condition == "prolonged_retention";
    }
};

/// In the order of the text, with negation resolved.
std::vector<Claim> findClaims(const Tokens& tokens);

/// The lexicon matches whose role is between `first` and `last` inclusive.
std::vector<Span> findMatches(const Tokens& tokens, Role first, Role last);

/// Extends `span` in both directions, up to but not including a break of at least `boundary`.
Span getClause(const Tokens& tokens, Span span, Break boundary);

/// The whole sentences that a span touches.
Span sentencesOf(const Tokens& tokens, Span span);

} // namespace pantomo::reports
