#pragma once

#include "core/features/reports/tokens.h"

namespace pantomo::reports {

/// Combines each negation with the word that it governs, so that it no longer denies the next finding.
///
/// "No increase in" and "has not healed" become Role::Stop. "Does not extend to" becomes Role::Spares. Without teeth
/// after it, as in "22 is not affected by", its first word becomes Role::Normal. Call it after markTeeth().
void resolveCues(Tokens& tokens);

} // namespace pantomo::reports
