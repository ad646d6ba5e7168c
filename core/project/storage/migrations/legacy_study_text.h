#pragma once

#include "core/domain/log_event.h"

namespace pantomo::v2 {

/// Converts a log sentence or a sampling shortfall of a format-1 project or protocol file to an event.
LogEvent parseLegacyStudyText(std::string_view text);

} // namespace pantomo::v2
