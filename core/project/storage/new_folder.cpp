#include "core/project/storage/new_folder.h"

#include "core/base/message.h"
#include "core/project/storage/project.h"
#include <algorithm>
#include <vector>

namespace pantomo {

Path resolved(const Path& path) {
    const Path whole = weakly_canonical(absolute(path));
    return whole.has_filename() ? whole : whole.parent_path();
}

namespace fs = std::filesystem;

bool NewFolder::isFree(const Path& folder) {
    return !exists(folder) ||
           (is_directory(folder) && std::ranges::all_of(fs::directory_iterator(folder), Draft::isDraft));
}

NewFolder::NewFolder(const Path& folder)
    : target_(resolved(folder)), kept_(exists(target_)), whole_(kept_ ? target_ / ".pantomo-whole.part" : target_),
      draft_(whole_) {
    createPrivateDirectory(draft_.path());
    if (kept_)
        createPrivateDirectory(target_);
    Draft::removeAbandoned(whole_.parent_path());
}

void NewFolder::publish() {
    if (kept_)
        remove_all(whole_);
    draft_.publish();
    if (!kept_)
        return;
    std::vector<Path> entries(fs::directory_iterator(whole_), {});
    std::ranges::partition(entries, [](const Path& entry) {
        return entry.filename() != Project::databaseName;
    }); // which makes it a project
    for (const Path& entry : entries)
        rename(entry, target_ / entry.filename());
    remove(whole_);
}

} // namespace pantomo
