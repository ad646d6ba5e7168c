#pragma once

#include "core/features/reports/clauses.h"
#include "core/features/reports/teeth.h"

namespace pantomo::reports {

/// Teeth that an item speaks of together.
struct ToothList : ToothMention {
    bool landmark = false; ///< it came up to say where another tooth lies: "impacted against 37"
};

/// Joins mentions into lists, resolves "the latter", and drops exceptions and landmarks of which nothing is said.
std::vector<ToothList> listTeeth(const Tokens& tokens, const std::vector<ToothMention>& mentions,
                                 const std::vector<Claim>& claims);

} // namespace pantomo::reports
