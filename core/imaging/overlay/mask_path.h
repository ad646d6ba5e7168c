#pragma once

#include "core/domain/mask.h"

#include <QPainterPath>

namespace pantomo {

/// A mask's smoothed border in image coordinates.
QPainterPath maskPath(const Mask& mask);

inline QRectF toRectF(const Box& box) {
    return QRect(box.x, box.y, box.width, box.height);
}

} // namespace pantomo
