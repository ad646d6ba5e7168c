#pragma once

#include "core/base/files.h"

namespace pantomo {

/// These two wait until one file or directory entry list, or a whole tree, is on disk. They throw std::system_error.
void flushToDisk(const Path& path);
void flushTree(const Path& path);

/// A file or folder that is written under a hidden name beside its place and then moved there in one step, so that a
/// failure or a kill leaves the old one or the new one. Unless it is published, it is deleted with the object.
class Draft {
public:
    explicit Draft(const Path& target);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    /// Where to write. Nothing is there at first.
    const Path& path() const { return path_; }
    /// Replaces a file or an empty folder, and returns once all is on disk. Throws Error with the cause.
    void publish();

    static bool isDraft(const Path& path);
    /// Deletes the drafts that killed programs left in this folder more than a day ago.
    static void removeAbandoned(const Path& folder);

private:
    Path target_;
    Path path_;
};

} // namespace pantomo
