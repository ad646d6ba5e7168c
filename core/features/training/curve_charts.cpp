#include "core/features/training/curve_charts.h"

#include "core/base/message.h"
#include "core/formats/documents/table.h"

namespace pantomo::training {
namespace {

Chart curveChart(const std::map<int, double>& values, int steps, const std::string& title, Interval least) {
    Chart chart{"curve", title, {message("Step"), {}, Interval{0, static_cast<double>(steps)}}, {{}, {}, least}};
    ChartSeries line{ChartSeries::Style::Line};
    for (const auto& [step, value] : values)
        line.points.push_back({static_cast<double>(step), value, {}, {}, figureText(value)});
    chart.series.push_back(line);
    return chart;
}

} // namespace

Chart lossChart(const Journal::Curves& curves) {
    return curveChart(curves.loss, curves.steps, message("Training loss"), {0, 0.1});
}

Chart mccChart(const Journal::Curves& curves) {
    Chart chart = curveChart(curves.mcc, curves.steps, message("Validation MCC after each epoch"), {0, 1});
    chart.series.push_back({ChartSeries::Style::Dots, {}, {}, chart.series.front().points});
    return chart;
}

} // namespace pantomo::training
