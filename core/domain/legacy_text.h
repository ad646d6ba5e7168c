#pragma once

#include "core/domain/log_event.h"

namespace pantomo {

/// An English sentence pattern of format 1, and the id of the event that replaces it. An empty `id` marks a term.
/// A migration keeps its own literal copy of each pattern, so rewording an EventCatalog does not affect it.
struct LegacyPattern {
    std::string_view id;
    std::string_view pattern;
};

/// For migrations only: converts English sentences that format 1 stored to events. Quoted arguments and text that
/// matches no pattern stay verbatim. The names of built-in conditions become terms.
LogEvent parseLegacyText(std::string_view text, const std::vector<LegacyPattern>& patterns);

} // namespace pantomo
