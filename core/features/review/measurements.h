#pragma once

#include "core/domain/annotation.h"
#include "core/imaging/radiograph.h"

namespace pantomo {

/// A length in millimetres or pixels, an angle in degrees, or a lesion's largest diameter. Empty for an arrow.
/// `spacing` also corrects angles for pixels that are not square.
std::optional<double> measureAnnotation(const Annotation& annotation, const std::optional<Spacing>& spacing);

/// The measurement with its unit, such as "12.4 mm", for a caption on the image. Empty for an arrow.
std::string formatMeasurement(const Annotation& annotation, const std::optional<Spacing>& spacing);

/// A length with what it is calibrated to.
std::string describeLength(cv::Point2d from, cv::Point2d to, const std::optional<Spacing>& spacing);

/// One line for a report, such as "Length: 12.4 mm at the detector (crest to canal)".
std::string describeAnnotation(const Annotation& annotation, const std::optional<Spacing>& spacing);

} // namespace pantomo
