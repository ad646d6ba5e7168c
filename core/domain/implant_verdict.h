#pragma once

#include "core/domain/review.h"

namespace pantomo {

/// The condition of the Finding "this outline is an implant", whose tooth is the implant's tooth id. An outlined
/// implant is reported only with this verdict. No project's condition can have this id.
inline constexpr const char* implantFinding = "(implant)";

namespace field {
/// Set by a signature that leaves an outlined implant without a verdict. A signed review without this field reports all
/// of its outlined implants.
inline constexpr const char* unreviewedImplants = "unreviewed_implants";
} // namespace field

} // namespace pantomo
