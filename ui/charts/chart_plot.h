#pragma once

#include "core/formats/documents/chart.h"

#include <QSize>

class QCustomPlot;

namespace pantomo {

enum class ChartLook {
    Screen, ///< in the window's colours; the window shows the caveats
    Paper,  ///< white, without the title and the caveats, which belong in the caption
};

/// The smallest size at which no two category names overlap. On paper it is the size of the chart.
QSize getLegibleSize(const Chart& chart, ChartLook look);

/// Replaces whatever the plot showed. It does not replot.
void plotChart(QCustomPlot& plot, const Chart& chart, ChartLook look);

} // namespace pantomo
