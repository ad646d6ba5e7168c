#pragma once

#include "core/features/reports/tokens.h"

namespace pantomo::reports {

enum class Numbering { Fdi, Universal };

/// Words that name one tooth or several, such as "#36", "12 to 22" or "both lower third molars".
struct ToothMention {
    Span span;
    std::vector<int> teeth; ///< FDI
};

/// Teeth given by number, in the order of the text. Ages, sizes and dates are passed over.
std::vector<ToothMention> findNumberedTeeth(const Tokens& tokens, Numbering numbering);

/// Teeth given by a name that says which they are, unless their number stands beside it.
std::vector<ToothMention> findNamedTeeth(const Tokens& tokens);

/// Both kinds in the order of the text. Their tokens get Role::Tooth.
std::vector<ToothMention> markTeeth(Tokens& tokens, Numbering numbering);

} // namespace pantomo::reports
