#pragma once

#include "core/formats/documents/chart.h"

#include <qcustomplot.h>

namespace pantomo {

/// Draws Chart::flow over the whole plot: a column of boxes, with exclusions branching to the right.
class FlowDiagram : public QCPAbstractItem {
public:
    /// The plot takes ownership.
    FlowDiagram(QCustomPlot& plot, std::vector<FlowStep> steps, const QColor& ink, const QFont& font);

    static int getHeight(const std::vector<FlowStep>& steps);
    double selectTest(const QPointF& /*position*/, bool /*onlySelectable*/, QVariant* /*details*/) const override {
        return -1;
    }

protected:
    void draw(QCPPainter* painter) override;

private:
    std::vector<FlowStep> steps_;
    QColor ink_;
    QFont font_;
};

} // namespace pantomo
