#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace pantomo {

using Path = std::filesystem::path;

inline constexpr std::uintmax_t mebibyte = 1 << 20;

/// Every std::string in Pantomo is UTF-8; these two cross to and from the platform's paths.
std::string toUtf8(const Path& path);
Path toPath(std::string_view utf8);

/// The whole file. Throws Error if it cannot be read, and before reading if it is longer than `limit` bytes.
std::string readFile(const Path& path, std::uintmax_t limit);

/// Replaces the file in one step and returns once it is on disk. After a failure or a kill the old file is intact.
void writeFile(const Path& path, std::string_view bytes);

/// Writes in place and does not wait for the disk: for staged files, which are flushed together. Errors name `shownAs`.
void writeUnflushed(const Path& path, std::string_view bytes, const Path& shownAs);

/// Creates the directory and its parents, and makes the directory itself accessible only to its owner.
void createPrivateDirectory(const Path& directory);

} // namespace pantomo
