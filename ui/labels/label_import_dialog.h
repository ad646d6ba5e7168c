#pragma once

#include "core/project/import/labels/import_labels.h"

class QWidget;

namespace pantomo {

class AppContext;

/// Reads the request's labels in the background, opens the dialog "classMapping", and then imports them and shows the
/// summary.
void startLabelImport(AppContext& context, QWidget* parent, const LabelImport& request);

} // namespace pantomo
