#pragma once

#include "core/domain/review.h"
#include "core/formats/annotations/labelled_set.h"

namespace pantomo {

/// Reads polygons, rectangles, circles, masks, points and lines. A shape's flags name its findings. A `group_id` is
/// the tooth number if all the set's ids are FDI numbers, and otherwise only joins the shapes of one tooth. Files that
/// cannot be read are counted in the set's summary.
LabelledSet readLabelMe(const std::vector<Path>& files);

/// Whether a JSON file is LabelMe's rather than COCO.
bool isLabelMe(const Path& file);

/// One polygon for each part of each tooth, with the confirmed findings as its flags. `imageFlags` are set on the
/// image.
std::string labelMeText(const Analysis& teeth, const Review& review, const std::string& imageName,
                        const std::vector<std::string>& imageFlags);

} // namespace pantomo
