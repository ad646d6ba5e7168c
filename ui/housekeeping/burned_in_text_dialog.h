#pragma once

#include "core/imaging/radiograph.h"
#include "core/project/storage/case_store.h"

class QWidget;

namespace pantomo {

class AppContext;

/// Shows the whole `image`, lets the user drag masks over any text, and releases the radiograph to de-identified
/// outputs on confirmation. Returns at once.
void askToReleaseRadiograph(AppContext& context, QWidget* parent, const RadiographRecord& record,
                            const Radiograph& image);

} // namespace pantomo
