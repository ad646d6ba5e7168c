#pragma once

#include "core/imaging/overlay/findings_overlay.h"

#include <QLabel>

namespace pantomo {

/// The colours and line styles of the outlined findings, in a strip below the radiograph.
class FindingsLegend : public QLabel {
    Q_OBJECT

public:
    FindingsLegend();

    /// Lists each condition of `entries` once. The strip keeps its height while it is empty.
    void setEntries(const std::vector<LegendEntry>& entries);
};

} // namespace pantomo
