#pragma once

#include "core/domain/log_event.h"
#include "core/stats/plan.h"

namespace pantomo {

/// "expert", "student" or "model", as storedText().
std::string groupWord(Group group);

/// A "setting_changed" event for each difference.
std::vector<LogEvent> changesBetween(const AnalysisPlan& before, const AnalysisPlan& after);

} // namespace pantomo
