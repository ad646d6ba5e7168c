#include "core/project/backup/privacy.h"

namespace pantomo {

namespace fs = std::filesystem;

void keepAsPrivate(const Path& copy, const Path& original) {
    const fs::perms granted = status(original).permissions();
    std::error_code ignored; // the file systems of USB sticks have no permissions
    for (const auto& [read, all] :
         {std::pair(fs::perms::group_read, fs::perms::group_all), {fs::perms::others_read, fs::perms::others_all}})
        if ((granted & read) == fs::perms::none)
            permissions(copy, all, fs::perm_options::remove, ignored);
}

} // namespace pantomo
