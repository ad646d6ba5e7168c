#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pantomo {

/// The synthetic example of a built-in condition as a JPEG; empty for other conditions. The files in
/// resources/examples are outputs of synth::drawExample(), which takes too long to call for each reader.
std::vector<std::uint8_t> readConditionExample(std::string_view conditionId);

} // namespace pantomo
