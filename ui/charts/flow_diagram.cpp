#include "ui/charts/flow_diagram.h"

#include "core/base/qt/convert.h"

namespace pantomo {
namespace {

constexpr int flowMargin = 12;

int getFlowBoxHeight(const std::string& text) {
    return 28 + 16 * static_cast<int>(std::ranges::count(text, '\n'));
}

int getFlowGapHeight(const FlowStep& step) {
    return step.exclusions.empty() ? 26 : getFlowBoxHeight(step.exclusions) + 16;
}

void drawFlowArrow(QCPPainter& painter, QPointF from, QPointF to) {
    painter.drawLine(QLineF(from, to));
    QCPLineEnding(QCPLineEnding::esFlatArrow, 6, 7).draw(&painter, QCPVector2D(to), QCPVector2D(to - from));
}

} // namespace

FlowDiagram::FlowDiagram(QCustomPlot& plot, std::vector<FlowStep> steps, const QColor& ink, const QFont& font)
    : QCPAbstractItem(&plot), steps_(std::move(steps)), ink_(ink), font_(font) {
    setClipToAxisRect(false);
}

int FlowDiagram::getHeight(const std::vector<FlowStep>& steps) {
    int height = flowMargin;
    for (const FlowStep& step : steps)
        height += getFlowBoxHeight(step.text) + getFlowGapHeight(step);
    return height;
}

void FlowDiagram::draw(QCPPainter* painter) {
    painter->setFont(font_);
    painter->setPen(QPen(ink_, 1));
    const QRect area = mParentPlot->axisRect()->outerRect().adjusted(flowMargin, 4, -flowMargin, 0);
    const double boxWidth = 0.48 * area.width();
    const auto drawBox = [&](const QRectF& box, const std::string& text) {
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(box);
        painter->drawText(box, Qt::AlignCenter | Qt::TextDontClip, toQt(text));
    };
    double top = area.top();
    for (std::size_t index = 0; index < steps_.size(); ++index) {
        const FlowStep& step = steps_[index];
        const QRectF box(area.left(), top, boxWidth, getFlowBoxHeight(step.text));
        drawBox(box, step.text);
        top = box.bottom() + getFlowGapHeight(step);
        const double centre = box.center().x();
        if (index + 1 < steps_.size() && !steps_[index + 1].startsChain)
            drawFlowArrow(*painter, {centre, box.bottom()}, {centre, top});
        if (!step.exclusions.empty()) {
            const QRectF side(area.right() - boxWidth, box.bottom() + 8, boxWidth, getFlowBoxHeight(step.exclusions));
            drawBox(side, step.exclusions);
            drawFlowArrow(*painter, {centre, side.center().y()}, {side.left(), side.center().y()});
        }
    }
}

} // namespace pantomo
