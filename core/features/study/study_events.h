#pragma once

#include "core/domain/log_event.h"

namespace pantomo {

/// Renders an entry of a study's log, a sampling shortfall or a sampling note in the current language.
std::string describeStudyEvent(const LogEvent& event);
/// The same for several, separated by spaces.
std::string describeStudyEvents(const std::vector<LogEvent>& events);

} // namespace pantomo
