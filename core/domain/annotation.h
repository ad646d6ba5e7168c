#pragma once

#include "core/domain/review.h"

namespace pantomo {

/// Continuous coordinates of the upright image: pixel (x, y) covers x to x + 1 and y to y + 1.
struct ImagePoint {
    double x = 0;
    double y = 0;

    bool operator==(const ImagePoint&) const = default;
};

enum class AnnotationKind {
    Length, ///< two end points
    Angle,  ///< an end point, the vertex and the other end point
    Arrow,  ///< the tail and the tip
    Lesion, ///< a closed polygon
};

/// A measurement or a drawing that is saved with a review.
struct Annotation {
    AnnotationKind kind = AnnotationKind::Length;
    std::vector<ImagePoint> points;
    std::string label;
    Finding finding; ///< the finding that a lesion outline delineates; its tooth is 0 if there is none

    bool operator==(const Annotation&) const = default;
};

/// The annotations of a review by their numbers, which count from 1. Malformed entries are skipped.
std::map<int, Annotation> readAnnotations(const Review& review);
void writeAnnotation(Review& review, int number, const Annotation& annotation);
/// Returns the new annotation's number.
int addAnnotation(Review& review, const Annotation& annotation);
void removeAnnotation(Review& review, int number);

bool isAnnotationKey(std::string_view key);
/// The value of an annotation's entry in Review::fields. It does not depend on the locale.
std::string encodeAnnotation(const Annotation& annotation);
/// Empty if `text` is malformed or has the wrong number of points for its kind.
std::optional<Annotation> decodeAnnotation(std::string_view text);

/// The name in files, such as "length".
const std::string& getAnnotationKindId(AnnotationKind kind);

} // namespace pantomo
