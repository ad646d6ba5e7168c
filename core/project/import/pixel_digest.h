#pragma once

#include "core/imaging/pixel_digest.h"

namespace pantomo {

/// The length of the digest prefix in the name of an exported file.
inline constexpr std::size_t digestDigits = 12;
/// The start of the digest with which an exported file's stem ends, or nothing.
std::string digestInExportName(const std::string& stem);

} // namespace pantomo
