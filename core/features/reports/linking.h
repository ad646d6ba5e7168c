#pragma once

#include "core/features/reports/clauses.h"
#include "core/features/reports/teeth.h"

namespace pantomo::reports {

struct Link {
    int tooth = 0; ///< FDI, or 0 for a condition that the item gives to no tooth
    std::string_view condition;
    Span sentences;
    Certainty certainty = Certainty::Stated;
    /// False if the item denies the condition, or says something else of the tooth; `condition` is then empty.
    bool isPresent = true;
};

/// Gives each condition of one item to its teeth, by clauses, negation and lists.
std::vector<Link> linkByClauses(const Tokens& tokens, const std::vector<ToothMention>& teeth,
                                const std::vector<Claim>& claims);

/// The paper's rule: sentences on present or missing teeth are dropped, and then every tooth gets every condition.
std::vector<Link> linkAll(const Tokens& tokens, const std::vector<ToothMention>& teeth,
                          const std::vector<Claim>& claims);

} // namespace pantomo::reports
