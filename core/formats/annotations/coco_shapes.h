#pragma once

#include "core/formats/annotations/json_fields.h"
#include "core/formats/annotations/shape_rasterizer.h"

namespace pantomo {

/// Sets the mask, the score and the predictions of `shape` from a COCO annotation. For source files only.
void readCocoGeometry(const nlohmann::json& annotation, LabelledShape& shape, ShapeRasterizer& rasterizer);

} // namespace pantomo
