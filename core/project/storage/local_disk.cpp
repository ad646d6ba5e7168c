#include "core/project/storage/local_disk.h"

#include "core/base/message.h"

#include <algorithm>
#include <array>
#include <sqlite3.h>

#ifdef __linux__
#include <sys/vfs.h>
#endif

namespace pantomo {

bool isNetworkFileSystem(std::uint32_t type) {
    constexpr std::array<std::uint32_t, 7> types = {
        0x6969,     // NFS
        0x517B,     // SMB
        0xFF534D42, // CIFS
        0xFE534D42, // SMB2
        0x5346414F, // AFS
        0x6B414653, // kAFS
        0x00C36400, // Ceph
    };
    return std::ranges::count(types, type) > 0;
}

bool isOnNetworkShare(const Path& folder) {
#ifdef __linux__
    // A desktop's file manager mounts shares through FUSE, which local disks use too.
    if (toUtf8(absolute(folder)).contains("/gvfs/"))
        return true;
    struct statfs system{};
    return statfs(folder.c_str(), &system) == 0 && isNetworkFileSystem(static_cast<std::uint32_t>(system.f_type));
#else
    return toUtf8(absolute(folder)).starts_with("\\\\");
#endif
}

void requireLocalDisk(const Path& folder) {
    if (isOnNetworkShare(folder))
        throw Error("%1: this folder is on a network share, where a project's database can lose work. Keep the project "
                    "on a local disk; readers on other machines exchange packages",
                    folder);
}

bool isReadOnly(const Path& database) {
    const auto isWritable = [system = sqlite3_vfs_find(nullptr)](const Path& path) {
        int writable = 0;
        system->xAccess(system, toUtf8(path).c_str(), SQLITE_ACCESS_READWRITE, &writable);
        return writable != 0;
    };
    std::error_code ignored;
    return exists(database, ignored) && !(isWritable(database) && isWritable(absolute(database).parent_path()));
}

} // namespace pantomo
