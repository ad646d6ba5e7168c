#pragma once

#include "core/domain/analysis.h"

namespace pantomo {

/// The tooth that a finding's outline belongs to, or null. A lesion goes to the tooth that it overlaps most, else to
/// the nearest within 1.5% of the image's width. The outline of a whole tooth never goes to a tooth that it merely
/// touches.
const Tooth* findingOwner(const Mask& outline, std::string_view condition, const Analysis& analysis);

} // namespace pantomo
