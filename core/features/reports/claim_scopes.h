#pragma once

#include "core/features/reports/clauses.h"

namespace pantomo::reports {

/// Negates the findings that `cue`, of Role::Healed or Role::Removed, refers to. Returns false if it refers to none,
/// as in "38 was extracted". `claims` are in text order.
bool applyResolution(const Tokens& tokens, Span cue, std::vector<Claim>& claims);

/// Negates the finding before `cue`, of Role::Mimic, as in "the radiolucency is the mental foramen". Returns false if
/// there is none.
bool applyMimic(const Tokens& tokens, Span cue, std::vector<Claim>& claims);

/// Sets Claim::certainty for findings in questions and for those that could not be assessed. A question that is
/// followed by "Yes" or "No" is answered.
void markUncertainClaims(const Tokens& tokens, std::vector<Claim>& claims);

} // namespace pantomo::reports
