#pragma once

#include "core/base/files.h"

class QWidget;

namespace pantomo {

class AppContext;

/// Opens a project. One that lies on a network share is not opened; the user is offered a local copy of it instead.
/// Throws Error like Project::open().
void openOrOfferCopy(AppContext& context, const Path& folder, QWidget* window);

} // namespace pantomo
