#pragma once

#include "core/base/output.h"

#include <map>
#include <set>
#include <vector>

namespace pantomo {

/// The size and CRC-32 of a file. It detects edits, and is no protection against forgery.
std::string computeFileChecksum(const Path& file);

/// The stored record of one output. Only output.cpp uses it.
struct OutputManifest {
    OutputOrigin origin;
    /// By path relative to the output's directory. A path has two checksums only while commit() replaces its file.
    std::map<std::string, std::set<std::string>> checksums;

    /// Empty if the file is missing or invalid, or lists a path outside the output's directory.
    static std::optional<OutputManifest> read(const Path& file);
    void write(const Path& file) const;
};

} // namespace pantomo
