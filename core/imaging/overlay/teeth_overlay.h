#pragma once

#include "core/domain/tooth_id.h"
#include "core/imaging/overlay/tooth_marks.h"

#include <QImage>
#include <QPainterPath>

namespace pantomo {

struct OverlayStyle {
    bool filled = false;
    double opacity = 0.9;
    Notation notation = Notation::Fdi;
    int selected = 0;
    double textSize = 11; ///< in the painter's device pixels before its transform; lines and marks grow with it
    bool isMuted = false; ///< for the findings view: grey numbers and faint outlines, without marks

    double getLineScale() const { return textSize / 11; }
};

/// The teeth's outlines, numbers and marks, for the screen, pictures and pages alike. It needs a QGuiApplication.
class TeethOverlay {
public:
    /// Only outlines that have changed are traced again.
    void setTeeth(const std::vector<Tooth>& teeth, ToothMarks marks);
    /// Replaces or adds one, as while it is being painted.
    void setOutline(int tooth, const Mask& mask);

    /// The painter is in image coordinates. Lines and numbers keep their size at any zoom.
    void paint(QPainter& painter, const OverlayStyle& style) const;
    /// The two parts of paint(), for drawing something between the outlines and the numbers.
    void paintOutlines(QPainter& painter, const OverlayStyle& style) const;
    void paintLabels(QPainter& painter, const OverlayStyle& style) const;

private:
    struct Shape {
        Mask mask;
        QPainterPath path;
        QPointF anchor;
    };

    std::map<int, Shape> shapes_;
    ToothMarks marks_;
};

/// The part of the image that the painter's device shows, with a margin for lines and labels.
QRectF getVisibleImageArea(const QPainter& painter);

/// Fills without antialiasing, which is several times faster; the outline that is drawn afterwards covers the edge.
void fillOutline(QPainter& painter, const QPainterPath& path, const QColor& colour);
/// `width` is in the painter's units before its transform, so that it does not change with the zoom.
void strokeOutline(QPainter& painter, const QPainterPath& path, const QColor& colour, double width,
                   Qt::PenStyle style = Qt::SolidLine);

/// Where a model looked, from clear through orange to yellow. The painter is in image coordinates.
void paintHeatMap(QPainter& painter, const HeatMap& heat);

/// The patient's right and left, at the sides of `area` in the painter's coordinates.
void paintSides(QPainter& painter, const QRectF& area, double textSize);

} // namespace pantomo
