#include "core/base/output_manifest.h"

#include "core/base/json_values.h"

#include <format>
#include <fstream>
#include <libdeflate.h>

namespace pantomo {
namespace {

bool isContainedPath(const Path& relative) {
    return !relative.empty() && !relative.has_root_path() && !std::ranges::contains(relative, Path(".."));
}

} // namespace

std::string computeFileChecksum(const Path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string buffer(1 << 16, '\0');
    std::uint32_t crc = 0;
    std::uintmax_t size = 0;
    while (const std::streamsize count = stream.read(buffer.data(), std::ssize(buffer)).gcount()) {
        crc = libdeflate_crc32(crc, buffer.data(), count);
        size += count;
    }
    if (!stream.eof())
        throw Error("%1: cannot be read: %2", file, std::generic_category().message(errno));
    return std::format("{}:{:08x}", size, crc);
}

std::optional<OutputManifest> OutputManifest::read(const Path& file) {
    try {
        const nlohmann::json stored = json::parseFile(file, 256 * mebibyte);
        OutputManifest manifest{{stored.at("kind"), stored.at("source"), stored.at("privacy")}};
        stored.at("files").get_to(manifest.checksums);
        for (const auto& [relative, checksums] : manifest.checksums)
            if (!isContainedPath(toPath(relative)))
                return std::nullopt;
        return manifest;
    } catch (const std::exception&) {
        return std::nullopt; // its files then count as the user's own, and are not replaced
    }
}

void OutputManifest::write(const Path& file) const {
    const nlohmann::json stored = {{"format", 1},
                                   {"kind", origin.kind},
                                   {"source", origin.source},
                                   {"privacy", origin.privacy},
                                   {"files", checksums}};
    writeFile(file, stored.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

} // namespace pantomo
