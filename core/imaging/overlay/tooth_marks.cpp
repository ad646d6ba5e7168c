#include "core/imaging/overlay/tooth_marks.h"

#include "core/domain/tooth_id.h"
#include "core/imaging/tooth_colour.h"

#include <QPainter>
#include <array>

namespace pantomo {

ToothMark markOf(Verdict verdict) {
    constexpr std::array marks = {ToothMark::Confirmed, ToothMark::Rejected, ToothMark::Unsure};
    return marks.at(static_cast<std::size_t>(verdict));
}

ToothMarks toothMarks(const Analysis& teeth, const Review& review) {
    ToothMarks marks;
    const auto raise = [&marks](const Finding& finding, ToothMark mark) {
        if (finding.condition != missingTooth)
            marks[finding.tooth] = std::max(marks[finding.tooth], mark);
    };
    for (const auto& [finding, verdict] : review.verdicts)
        raise(finding, markOf(verdict));
    for (const Finding& finding : proposedFindings(teeth))
        if (!review.verdict(finding))
            raise(finding, ToothMark::Proposed);
    return marks;
}

QColor markColour(ToothMark mark) {
    constexpr std::array<QRgb, 5> colours = {0x9BA5B4, 0x3FC79A, 0xB79CFF, 0xF2705C, 0xF0B429};
    return colours.at(static_cast<std::size_t>(mark));
}

void paintMark(QPainter& painter, ToothMark mark, QPointF centre, double radius) {
    if (mark == ToothMark::None)
        return;
    const QColor dark(0x0B0D10);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre);
    painter.scale(radius, radius);
    painter.setPen(QPen(dark, 0.2));
    painter.setBrush(markColour(mark));
    if (mark == ToothMark::Proposed) {
        painter.drawPolygon(QPolygonF({{0, -1.3}, {1.3, 0}, {0, 1.3}, {-1.3, 0}}));
        painter.setBrush(dark);
        painter.drawEllipse(QPointF(), 0.25, 0.25);
    } else if (mark == ToothMark::Confirmed) {
        painter.drawEllipse(QPointF(), 1, 1);
    } else if (mark == ToothMark::Unsure) {
        painter.drawPolygon(QPolygonF({{0, -1.1}, {1.15, 0.9}, {-1.15, 0.9}}));
    } else {
        painter.drawRoundedRect(QRectF(-1, -0.4, 2, 0.8), 0.3, 0.3);
    }
    painter.restore();
}

QColor colourOfTooth(int id) {
    return toothColour(siteOf(id));
}

} // namespace pantomo
