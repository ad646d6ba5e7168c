#include "core/base/draft.h"

#include "core/base/message.h"
#include "core/base/write_back.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <fcntl.h>
#include <random>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace pantomo {
namespace {

namespace fs = std::filesystem;

constexpr const char* prefix = ".pantomo-";
constexpr const char* suffix = ".part";

/// Returns the system's error number, or 0.
int syncPath(const Path& path) {
#ifdef _WIN32
    if (is_directory(path))
        return 0;
    const int descriptor = _wopen(path.c_str(), _O_WRONLY);
    const int error = descriptor < 0 || _commit(descriptor) != 0 ? errno : 0;
#else
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
#endif
    if (descriptor >= 0)
        close(descriptor);
    return error == EINVAL ? 0 : error; // some file systems cannot flush a folder
}

} // namespace

void flushToDisk(const Path& path) {
    if (const int error = syncPath(path); error != 0)
        throw std::system_error(error, std::generic_category());
}

void flushTree(const Path& path) {
    if (is_directory(path)) {
        const std::vector<Path> entries(fs::recursive_directory_iterator(path), {});
        std::ranges::for_each(entries, startFlush);
        std::ranges::for_each(entries, flushToDisk);
    }
    flushToDisk(path);
}

Draft::Draft(const Path& target)
    : target_(target), path_(target.parent_path() / (prefix + std::to_string(std::random_device()()) + suffix)) {}

Draft::~Draft() {
    std::error_code ignored;
    remove_all(path_, ignored);
}

void Draft::publish() {
    try {
        flushTree(path_);
        std::error_code ignored;
        if (const fs::file_status old = status(target_, ignored); exists(old))
            permissions(path_, old.permissions(), ignored); // what was private stays private
        rename(path_, target_);
        syncPath(absolute(target_).parent_path());
    } catch (const std::system_error& error) {
        throw Error("%1: cannot be written: %2", target_, error.code().message());
    }
}

bool Draft::isDraft(const Path& path) {
    return toUtf8(path.filename()).starts_with(prefix) && path.extension() == suffix;
}

void Draft::removeAbandoned(const Path& folder) {
    const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored))
        if (isDraft(entry.path()) && entry.last_write_time(ignored) < yesterday)
            remove_all(entry.path(), ignored);
}

} // namespace pantomo
