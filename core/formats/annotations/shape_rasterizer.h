#pragma once

#include "core/formats/annotations/labelled_set.h"
#include "core/imaging/polygon.h"

namespace pantomo {

/// Converts the shapes of one image to masks. A short file can describe many large masks, so each method throws Error
/// once the image's shapes exceed the limits on their count, area or outline length.
class ShapeRasterizer {
public:
    explicit ShapeRasterizer(cv::Size image) : image_(image) {}

    cv::Size getImageSize() const { return image_; }

    /// Sets `shape.mask` to the filled polygons. Polygons without area become a marker.
    void fill(LabelledShape& shape, const std::vector<Polygon>& polygons);
    /// Sets `shape.mask` to the pixels at `points` and, if `isConnected`, on the lines between them.
    void mark(LabelledShape& shape, const Polygon& points, bool isConnected);
    /// Counts a mask that was made elsewhere against the limits, and returns it.
    Mask admit(Mask mask);

private:
    void addOutlineLength(const Polygon& points);
    /// Sets `shape.emptyReason` and returns true if all coordinates are fractions of the image size.
    bool rejectNormalized(LabelledShape& shape, const std::vector<Polygon>& polygons) const;

    cv::Size image_;
    int shapeCount_ = 0;
    std::uintmax_t pixelCount_ = 0;
    double outlineLength_ = 0;
};

/// The corners of `box` after a clockwise rotation by `degrees` about its centre.
Polygon rotateBox(const cv::Rect2d& box, double degrees);

} // namespace pantomo
