#pragma once

#include "core/base/files.h"

#include <optional>

namespace pantomo {

/// Converts UTF-8, UTF-16 or UTF-32 with a byte order mark, or Windows-1252 to UTF-8, without a byte order mark and
/// trailing whitespace. Returns nullopt if `bytes` is not text. `bytes` must be shorter than 2 GiB.
std::optional<std::string> decodeText(std::string bytes);

/// Applies decodeText() to a name whose encoding is not declared. Bytes that it rejects become U+FFFD.
std::string decodeName(const std::string& bytes);

/// Applies decodeText() to a file of at most `maxSize` bytes. Throws Error with the file name and the cause.
std::string readTextFile(const Path& file, std::uintmax_t maxSize);

} // namespace pantomo
