#pragma once

#include "core/base/draft.h"

namespace pantomo {

/// A project's folder that is filled under a hidden name and appears only when it is whole.
class NewFolder {
public:
    /// Whether nothing is there, or an empty folder.
    static bool isFree(const Path& folder);

    /// Throws Error if it cannot be made.
    explicit NewFolder(const Path& folder);

    /// An empty folder to fill.
    const Path& path() const { return draft_.path(); }
    void publish();

private:
    Path target_;
    /// A folder that exists is kept and filled, as it may be a mount point or a shell's working folder.
    bool kept_;
    Path whole_;
    Draft draft_;
};

/// Without links and without a slash at its end.
Path resolved(const Path& path);

} // namespace pantomo
