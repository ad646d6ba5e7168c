#include "core/base/files.h"

#include "core/base/draft.h"
#include "core/base/message.h"

#include <cerrno>
#include <fstream>

namespace pantomo {
namespace {

std::string lastError() {
    return std::generic_category().message(errno);
}

} // namespace

void writeUnflushed(const Path& path, std::string_view bytes, const Path& shownAs) {
    std::ofstream stream(path, std::ios::binary);
    if (stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size())))
        stream.close();
    if (!stream)
        throw Error("%1: cannot be written: %2", shownAs, lastError());
}

std::string toUtf8(const Path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

Path toPath(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

std::string readFile(const Path& path, std::uintmax_t limit) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error)
        throw Error("%1: cannot be read: %2", path, error.message());
    if (size > limit)
        throw Error("%1: the file has %2 MiB, and the limit is %3 MiB", path, (size + mebibyte - 1) / mebibyte,
                    limit / mebibyte);
    std::string bytes(size, '\0');
    std::ifstream stream(path, std::ios::binary);
    if (!stream.read(bytes.data(), static_cast<std::streamsize>(size)))
        throw Error("%1: cannot be read: %2", path, lastError());
    return bytes;
}

void writeFile(const Path& path, std::string_view bytes) {
    // A device or a pipe, such as /dev/stdout, must be written to and never replaced.
    std::error_code ignored;
    if (is_other(path, ignored))
        return writeUnflushed(path, bytes, path);
    Draft draft(is_symlink(path, ignored) ? weakly_canonical(path) : path);
    writeUnflushed(draft.path(), bytes, path);
    draft.publish();
}

void createPrivateDirectory(const Path& directory) {
    std::error_code error;
    if (create_directories(directory, error); error)
        throw Error("%1: cannot be written: %2", directory, error.message());
    // Some file systems, such as those of USB sticks, have no permissions.
    permissions(directory, std::filesystem::perms::owner_all, error);
}

} // namespace pantomo
