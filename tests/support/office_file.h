#pragma once

#include "core/base/zip/zip_file.h"
#include "tests/support/test.h"

namespace pantomo::test {

/// Writes a ZIP archive from the contents of its entries, by entry name.
inline void writeArchive(const Path& file, const std::map<std::string, std::string>& contents) {
    const Scratch scratch;
    std::map<std::string, Path> entries;
    for (const auto& [name, content] : contents)
        writeFile(entries.emplace(name, scratch / std::to_string(entries.size())).first->second, content);
    remove(file);
    writeZip(file, entries, noProgress);
}

inline std::string makeRelationship(const std::string& id, const std::string& type, const std::string& target) {
    return "<Relationship Id='" + id + "' Type='relationships/" + type + "' Target='" + target + "'/>";
}

} // namespace pantomo::test
