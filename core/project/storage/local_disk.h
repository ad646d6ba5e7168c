#pragma once

#include "core/base/files.h"

/// SQLite's write-ahead log needs memory that all users of a database share, so on a network share it can lose work.
namespace pantomo {

/// Whether a statfs() type is that of NFS, SMB or another network file system.
bool isNetworkFileSystem(std::uint32_t type);
bool isOnNetworkShare(const Path& folder);

/// Throws Error with what to do instead, if the folder is on a network share.
void requireLocalDisk(const Path& folder);

/// Whether a database, or the folder that must take its log, is write-protected.
bool isReadOnly(const Path& database);

} // namespace pantomo
