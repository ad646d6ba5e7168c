#include "core/project/backup/project_copy.h"

#include "core/project/backup/privacy.h"

#include <vector>

namespace pantomo {

Path copyProject(const Path& folder, const Path& parent, const Progress& progress) {
    const Path source = canonical(folder);
    create_directories(parent);
    Path copy = parent / source.filename();
    for (int number = 2; !create_directory(copy); ++number)
        copy = parent / toPath(toUtf8(source.filename()) + ' ' + std::to_string(number));
    try {
        keepAsPrivate(copy, source);
        const std::vector<Path> entries(std::filesystem::recursive_directory_iterator(source), {});
        for (std::size_t index = 0; index < entries.size(); ++index) {
            progress(index, entries.size());
            const Path target = copy / entries[index].lexically_relative(source);
            if (is_directory(entries[index])) {
                create_directory(target);
            } else if (!toUtf8(target).ends_with("-shm")) { // the log's index is made anew
                copy_file(entries[index], target);
                permissions(target, std::filesystem::perms::owner_write, std::filesystem::perm_options::add);
            }
        }
    } catch (...) {
        std::error_code ignored;
        remove_all(copy, ignored);
        throw;
    }
    return copy;
}

} // namespace pantomo
