#pragma once

#include "core/formats/documents/chart.h"

#include <QWidget>

class QCustomPlot;

namespace pantomo {

/// Shows a Chart. A bar, dot or tile tells its value under the pointer and leads to its cases on a click; the arrow
/// keys and Enter do the same. GUI thread only.
class ChartView : public QWidget {
    Q_OBJECT

public:
    explicit ChartView(QWidget* parent = nullptr);

    void setChart(Chart chart);
    const Chart& chart() const { return chart_; }
    /// Whether the context menu offers saveRequested(). It does by default.
    void setSavable(bool isSavable);
    /// Where a point of the chart lies in this widget.
    QPoint positionOf(const ChartPoint& point) const;

signals:
    void linkActivated(const pantomo::DetailLink& link);
    void saveRequested();

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Target {
        const ChartSeries* series;
        const ChartPoint* point;
    };
    const ChartPoint* pointAt(QPointF position) const;
    void showDetail(const ChartPoint& point);

    Chart chart_;
    std::vector<Target> targets_; ///< the points that have cases, by their x
    qsizetype current_ = -1;
    QCustomPlot* plot_;
};

} // namespace pantomo
