#pragma once

#include "core/features/study/study.h"

namespace pantomo {

/// Writes the table from case codes to radiographs, patients and teeth, readable by its owner only, and logs that.
/// It identifies patients and is part of no other export. Throws Error unless `passphrase` unlocks the study.
void exportCaseKey(Study& study, const Path& file, std::string_view passphrase);

} // namespace pantomo
