#pragma once

#include "core/domain/log_event.h"

namespace pantomo {

/// A step of a case's history in the current language. `action` is Revision::action.
std::string describeReviewAction(std::string_view action);

} // namespace pantomo
