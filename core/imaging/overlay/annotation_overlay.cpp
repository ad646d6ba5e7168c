#include "core/imaging/overlay/annotation_overlay.h"

#include <QPainter>
#include <QPainterPath>
#include <algorithm>
#include <cmath>
#include <limits>

namespace pantomo {
namespace {

QLineF makeSegment(QPointF start, double angle, double length) {
    return QLineF::fromPolar(length, angle).translated(start);
}

/// `points` and `size` are in the painter's untransformed units.
QPainterPath makeAnnotationPath(AnnotationKind kind, const QPolygonF& points, double size) {
    QPainterPath path;
    path.addPolygon(points);
    const auto addSegment = [&path](const QLineF& segment) { path.addPolygon(QPolygonF{segment.p1(), segment.p2()}); };
    const double direction = QLineF(points.first(), points.last()).angle();
    if (kind == AnnotationKind::Lesion) {
        path.closeSubpath();
    } else if (kind == AnnotationKind::Arrow) {
        for (const double side : {-155.0, 155.0})
            addSegment(makeSegment(points.last(), direction + side, size));
    } else if (kind == AnnotationKind::Length) {
        for (const QPointF& end : points)
            for (const double side : {-90.0, 90.0})
                addSegment(makeSegment(end, direction + side, size * 0.35));
    } else if (points.size() == 3) {
        const QLineF firstArm(points[1], points[0]);
        const QRectF circle(points[1] - QPointF(size, size) * 1.4, QSizeF(size, size) * 2.8);
        path.arcMoveTo(circle, firstArm.angle());
        path.arcTo(circle, firstArm.angle(), std::remainder(firstArm.angleTo(QLineF(points[1], points[2])), 360));
    }
    return path;
}

} // namespace

void paintAnnotation(QPainter& painter, const Annotation& annotation, const QString& caption, double textSize,
                     bool isSelected) {
    if (annotation.points.empty())
        return;
    QPolygonF points;
    for (const ImagePoint& point : annotation.points)
        points.append(painter.worldTransform().map(QPointF(point.x, point.y)));
    painter.save();
    painter.setWorldTransform({});
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor colour = isSelected ? QColor(0x56B4E9) : QColor(0xFFF176);
    const double lineWidth = textSize * (isSelected ? 0.2 : 0.13);
    // The findings overlay draws the outline of a finding's lesion in the colour of its condition.
    if (annotation.finding.tooth == 0 || isSelected) {
        const QPainterPath path = makeAnnotationPath(annotation.kind, points, textSize);
        painter.strokePath(path,
                           QPen(QColor(0, 0, 0, 140), lineWidth * 2.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.strokePath(path, QPen(colour, lineWidth, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    }
    if (!caption.isEmpty()) {
        QFont font = painter.font();
        font.setPixelSize(qRound(textSize));
        painter.setFont(font);
        QRectF box(0, 0, painter.fontMetrics().horizontalAdvance(caption) + textSize * 0.6, textSize * 1.4);
        const QRectF bounds = points.boundingRect();
        const QPointF anchor = annotation.kind == AnnotationKind::Arrow ? points.first()
                               : annotation.kind == AnnotationKind::Angle && points.size() > 1
                                   ? points[1]
                                   : QPointF(bounds.center().x(), bounds.bottom());
        const double verticalSign = anchor.y() >= bounds.center().y() ? 1 : -1;
        box.moveCenter(anchor + QPointF(0, verticalSign * textSize * 1.2));
        if (const QRectF window = painter.window(); window.contains(anchor))
            box.moveLeft(std::max(window.left(), std::min(box.left(), window.right() - box.width())));
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(0, 0, 0, 190));
        painter.drawRoundedRect(box, textSize / 4, textSize / 4);
        painter.setPen(colour);
        painter.drawText(box, Qt::AlignCenter, caption);
    }
    painter.restore();
}

double getDistanceToAnnotation(const Annotation& annotation, ImagePoint point) {
    const std::vector<ImagePoint>& points = annotation.points;
    const std::size_t openEndCount = annotation.kind == AnnotationKind::Lesion ? 0 : 1;
    double distance = std::numeric_limits<double>::infinity();
    for (std::size_t index = 0; index + openEndCount < points.size(); ++index) {
        const ImagePoint& start = points[index];
        const ImagePoint& end = points[(index + 1) % points.size()];
        const QPointF span(end.x - start.x, end.y - start.y);
        const QPointF offset(point.x - start.x, point.y - start.y);
        const double fraction = QPointF::dotProduct(offset, span) / std::max(QPointF::dotProduct(span, span), 1e-9);
        distance = std::min(distance, QLineF(span * std::clamp(fraction, 0.0, 1.0), offset).length());
    }
    return distance;
}

} // namespace pantomo
