#pragma once

#include "core/features/reports/tokens.h"

namespace pantomo::reports {

/// Rewrites a clause that denies only the spread of a lesion, such as "no spread of the lesion from 36 to 37": the
/// negation becomes Role::Stop, and the word before the target teeth becomes Role::Spares. Call it before markTeeth(),
/// which would read "36 to 37" as a range.
void resolveDeniedSpread(Tokens& tokens);

} // namespace pantomo::reports
