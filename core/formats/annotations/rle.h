#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace pantomo {

/// COCO's compressed text form of a mask's run lengths.
std::string encodeRuns(std::span<const std::uint32_t> runs);
std::vector<std::uint32_t> decodeRuns(std::string_view text);

} // namespace pantomo
