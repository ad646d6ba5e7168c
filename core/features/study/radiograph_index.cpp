#include "core/features/study/radiograph_index.h"

namespace pantomo {

RadiographIndex::RadiographIndex(Project& project) {
    for (const RadiographRecord& record : CaseStore(project).radiographs()) {
        byName_.emplace(record.name, record.id);
        byStem_.emplace(toUtf8(toPath(record.name).stem()), record.id);
        byDigest_.emplace(record.digest, record.id);
    }
}

std::vector<Id> RadiographIndex::find(std::string_view name) const {
    constexpr std::size_t minDigestLength = 12;
    const std::string fileName(name.substr(name.find_last_of("/\\") + 1));
    const std::string stem = toUtf8(toPath(fileName).stem());
    std::vector<Id> found;
    for (const auto& [first, last] :
         {byName_.equal_range(fileName), byStem_.equal_range(fileName), byStem_.equal_range(stem)}) {
        for (auto entry = first; entry != last; ++entry)
            found.push_back(entry->second);
        if (!found.empty())
            return found;
    }
    if (stem.size() >= minDigestLength)
        for (auto entry = byDigest_.lower_bound(stem); entry != byDigest_.end() && entry->first.starts_with(stem);
             ++entry)
            found.push_back(entry->second);
    return found;
}

} // namespace pantomo
