#pragma once

#include "core/project/storage/project.h"

namespace pantomo {

/// Whether a label file gave this radiograph tooth numbers whose quadrants contradict the sides of the image, and
/// nobody has confirmed or swapped them. Such a radiograph must stay out of training and studies.
inline bool hasUnconfirmedNumbering(const Project& project, Id radiograph) {
    return project.database().integer("SELECT 1 FROM numbering_doubts WHERE radiograph = ?", radiograph).has_value();
}

} // namespace pantomo
