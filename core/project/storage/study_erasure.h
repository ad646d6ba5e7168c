#pragma once

#include "core/project/storage/project.h"

namespace pantomo {

/// Deletes the cases of `radiograph` from every study, with their images, tasks and responses, and logs each deletion.
/// Returns the number of deleted cases. The caller holds a transaction.
std::size_t eraseStudyCases(Project& project, Id radiograph);

} // namespace pantomo
