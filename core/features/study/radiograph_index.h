#pragma once

#include "core/project/storage/case_store.h"

#include <map>

namespace pantomo {

/// Finds radiographs as tables name them: by source file name, with or without its directory and extension, or by the
/// digest prefix that de-identified exports use.
class RadiographIndex {
public:
    explicit RadiographIndex(Project& project);

    /// More than one result means that `name` is ambiguous.
    std::vector<Id> find(std::string_view name) const;

private:
    std::multimap<std::string, Id, std::less<>> byName_;
    std::multimap<std::string, Id, std::less<>> byStem_;
    std::map<std::string, Id, std::less<>> byDigest_;
};

} // namespace pantomo
