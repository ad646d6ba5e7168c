#pragma once

#include "core/base/files.h"
#include "core/base/message.h"
#include "core/base/progress.h"

#include <map>
#include <memory>
#include <optional>
#include <vector>

struct zip;

namespace pantomo {

/// Writes a new ZIP file without compression, from files by their names in it. Progress counts thousandths.
/// Throws Error with the bare cause.
void writeZip(const Path& file, const std::map<std::string, Path>& entries, const Progress& progress,
              const std::string& comment = {});

/// An archive that cannot be read. A caller may catch it to name the kind of file that it expected.
class ZipError : public Error {
public:
    enum class Cause { NotAnArchive, Damaged };

    ZipError(const Path& file, Cause cause);
    Cause getCause() const { return cause_; }

private:
    Cause cause_;
};

/// Failures throw Error with the file's name and the cause.
class ZipReader {
public:
    explicit ZipReader(const Path& file);

    std::string comment() const;
    /// Empty if there is no such file in it.
    std::optional<std::uint32_t> checksum(const std::string& name) const;
    /// Throws Error if the entry is missing or decompresses to more than `maxSize` bytes.
    std::string readEntry(const std::string& name, std::uintmax_t maxSize) const;
    /// Refuses at once what would not fit on the disk or would land outside the folder. Progress counts mebibytes.
    void unpack(const Path& folder, const Progress& progress) const;

private:
    struct Entry {
        std::uint64_t index = 0;
        std::string name;
        std::uint64_t size = 0;
    };
    std::vector<Entry> entries() const;
    void copy(const Entry& entry, const Path& target, const std::function<void(std::uint64_t)>& copied) const;

    Path file_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
};

} // namespace pantomo
