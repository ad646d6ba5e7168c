#pragma once

#include "core/base/random.h"

#include <opencv2/core/types.hpp>
#include <vector>

namespace pantomo::synth {

using Point = cv::Point2d;
using Curve = std::vector<Point>;

/// A smooth line through the points, from the first to the last.
Curve path(const Curve& points);
/// A smooth closed outline through the points.
Curve loop(const Curve& points);
/// An ellipse whose radius wanders by up to the share `roughness`.
Curve blob(Point centre, Point radii, double roughness, Random& random);
/// The outline of a tube along `axis`, whose half width goes through `halfWidths` in equal steps.
Curve tube(const Curve& axis, const std::vector<double>& halfWidths);
/// The stretch of a line between two shares of its points.
Curve part(const Curve& line, double from, double to);

Curve moved(Curve curve, Point by);
Curve scaled(Curve curve, Point by);
Curve joined(Curve first, const Curve& second);
/// Each point is moved at random by up to `reach` in both directions.
Curve shaken(Curve curve, double reach, Random& random);

} // namespace pantomo::synth
