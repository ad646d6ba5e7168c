#pragma once

#include "core/project/storage/case_store.h"

namespace pantomo {

/// Blanks `record.maskedAreas` in every crop and whole image that a study has stored of the radiograph, and logs the
/// affected cases. An image that cannot be located in the radiograph is blanked entirely. Call it in a transaction.
void maskStudyImages(Project& project, const RadiographRecord& record);

} // namespace pantomo
