#pragma once

#include "core/imaging/synthetic/curve.h"

#include <functional>
#include <opencv2/core.hpp>

namespace pantomo::synth {

/// Anatomy is laid out on a plan of this size, with x counted from the midline and y from the top. A unit of the plan
/// is about a sixth of a millimetre.
inline const cv::Size planSize{1600, 840};

/// From some coordinates to the film's pixels.
using Placement = std::function<Point(Point)>;

/// A rectangle of the film to draw on. What it returns are CV_32F images of that rectangle, mostly coverage from 0 to
/// 1, to be combined by arithmetic. Curves are in the placement's coordinates and lengths in units of the plan.
class Sheet {
public:
    /// Covers `extent` and `margin` around it, as far as they lie on a film of the size `film`.
    Sheet(cv::Size film, Placement placement, const Curve& extent, double margin);

    const cv::Rect& area() const { return area_; }
    /// This sheet's part of an image of the whole film, sharing its memory.
    cv::Mat of(const cv::Mat& whole) const { return whole(area_); }

    cv::Mat fill(const Curve& outline, double blur = 0) const;
    cv::Mat blurred(const cv::Mat& image, Point blur) const;
    cv::Mat blurred(const cv::Mat& image, double blur) const { return blurred(image, {blur, blur}); }
    /// How far each pixel lies outside a shape.
    cv::Mat distanceFrom(const cv::Mat& shape) const;
    /// Smooth noise with mean 0 and a deviation near 1, whose grains have the given width and height.
    cv::Mat noise(Point grain, Random& random) const;

private:
    Placement placement_;
    double scale_;
    cv::Rect area_;
};

/// 0 where `image` is `from`, 1 where it is `to`, and held at those beyond.
cv::Mat ramp(const cv::Mat& image, double from, double to);
/// A thin network of lines along the zeros of a noise, from 0 to 1.
cv::Mat veins(const cv::Mat& noise, double width);

/// The image while it is drawn. X-ray shadows add up, so everything adds to or takes from one density.
struct Film {
    Film(cv::Size size, Placement placement, Random random);

    Sheet sheet(const Curve& extent, double margin) const { return {density.size(), placement, extent, margin}; }
    Sheet whole() const { return sheet({{0, 0}}, 4 * planSize.width); }
    /// A shape whose density wanders around `amount`. The machine's sweep smears more across than up, so the blur has
    /// two directions.
    void shade(const Curve& outline, double amount, Point blur);
    /// A thin plate of bone seen edge-on, which fades towards its ends.
    void plate(const Curve& line, double width, double amount, Point blur);

    /// Makes everything so far less regular, as if bones were not drawn with a pen.
    void roughen();

    Placement placement;
    Random random;
    cv::Mat density; ///< about 0 for air and 1 for what shows white
    cv::Mat bone;    ///< coverage by the jaws
    cv::Mat texture; ///< the jaws' trabeculae, apart so that teeth and lesions can displace them
};

} // namespace pantomo::synth
