#include "core/imaging/overlay/mask_path.h"

#include "core/imaging/outline.h"

namespace pantomo {

QPainterPath maskPath(const Mask& mask) {
    QPainterPath path;
    for (const Outline& outline : smoothOutlines(mask)) {
        QPolygonF polygon;
        for (const cv::Point2f& point : outline)
            polygon.append({point.x, point.y});
        path.addPolygon(polygon);
        path.closeSubpath();
    }
    return path;
}

} // namespace pantomo
