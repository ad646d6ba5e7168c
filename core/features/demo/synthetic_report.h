#pragma once

#include "core/imaging/synthetic/panoramic.h"

namespace pantomo::demo {

/// A numbered English report that states a drawing's truth, in wording that varies with the seed.
std::string writeReport(const synth::Drawing& drawing, std::uint64_t seed);

} // namespace pantomo::demo
