#pragma once

#include "core/domain/mask.h"
#include "core/project/storage/database.h"

#include <algorithm>
#include <bit>

namespace pantomo {

static_assert(std::endian::native == std::endian::little, "masks are stored in little-endian order");

inline std::vector<std::uint8_t> maskToBlob(const Mask& mask, int width, int height) {
    const std::vector<std::uint32_t> runs = mask.runs(width, height);
    const auto* first = reinterpret_cast<const std::uint8_t*>(runs.data());
    return {first, first + runs.size() * sizeof(std::uint32_t)};
}

inline Mask maskFromBlob(Bytes blob, int width, int height) {
    std::vector<std::uint32_t> runs(blob.size() / sizeof(std::uint32_t));
    std::copy_n(blob.data(), runs.size() * sizeof(std::uint32_t), reinterpret_cast<std::uint8_t*>(runs.data()));
    return Mask::fromRuns(runs, width, height);
}

} // namespace pantomo
