#pragma once

#include "core/base/files.h"

#include <algorithm>
#include <functional>
#include <vector>

namespace pantomo {

/// The wanted files in a folder and below it, sorted. Subfolders that may not be read, such as lost+found, are passed
/// over.
inline std::vector<Path> filesUnder(const Path& folder, const std::function<bool(const Path&)>& wanted) {
    std::vector<Path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(
             folder, std::filesystem::directory_options::skip_permission_denied))
        if (std::error_code brokenLink; entry.is_regular_file(brokenLink) && wanted(entry.path()))
            files.push_back(entry.path());
    std::ranges::sort(files);
    return files;
}

} // namespace pantomo
