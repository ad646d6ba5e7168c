#pragma once

#include "core/domain/annotation.h"

#include <QString>

class QPainter;

namespace pantomo {

/// Draws a length, angle, arrow or lesion outline with `caption` beside it. The painter is in image coordinates, and
/// `textSize` is in its units before that transform. An angle may lack its last point while it is being drawn.
void paintAnnotation(QPainter& painter, const Annotation& annotation, const QString& caption, double textSize,
                     bool isSelected = false);

/// The distance in image pixels from `point` to the annotation's line.
double getDistanceToAnnotation(const Annotation& annotation, ImagePoint point);

} // namespace pantomo
