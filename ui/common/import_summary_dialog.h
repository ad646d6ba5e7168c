#pragma once

#include "core/base/import_summary.h"

class QWidget;

namespace pantomo {

/// Opens a non-modal dialog named "importSummary" with a row for each entry, which expands to the entry's items.
void showImportSummary(QWidget* parent, const ImportSummary& summary);

} // namespace pantomo
