#include "core/imaging/synthetic/curve.h"

#include <algorithm>

namespace pantomo::synth {
namespace {

/// Catmull-Rom between all points but the first and the last, which only steer.
Curve spline(const Curve& p) {
    constexpr int steps = 8;
    Curve curve;
    for (std::size_t i = 1; i + 2 < p.size(); ++i) {
        for (int step = 0; step < steps; ++step) {
            const double t = static_cast<double>(step) / steps;
            curve.push_back(p[i] + 0.5 * t * (p[i + 1] - p[i - 1]) +
                            0.5 * t * t * (2 * p[i - 1] - 5 * p[i] + 4 * p[i + 1] - p[i + 2]) +
                            0.5 * t * t * t * (3 * p[i] - p[i - 1] - 3 * p[i + 1] + p[i + 2]));
        }
    }
    curve.push_back(p[p.size() - 2]);
    return curve;
}

} // namespace

Curve path(const Curve& points) {
    return spline(joined(joined({points.front()}, points), {points.back()}));
}

Curve loop(const Curve& points) {
    return spline(joined(joined({points.back()}, points), {points[0], points[1]}));
}

Curve blob(Point centre, Point radii, double roughness, Random& random) {
    constexpr int corners = 9;
    Curve points;
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = 2 * std::numbers::pi * corner / corners;
        const double reach = 1 + random.uniform(-roughness, roughness);
        points.push_back(centre + reach * Point(radii.x * std::cos(angle), radii.y * std::sin(angle)));
    }
    return loop(points);
}

Curve tube(const Curve& axis, const std::vector<double>& halfWidths) {
    const std::size_t last = axis.size() - 1;
    Curve left;
    Curve right;
    for (std::size_t i = 0; i <= last; ++i) {
        const double place = static_cast<double>(i * (halfWidths.size() - 1)) / static_cast<double>(last);
        const std::size_t step = std::min(static_cast<std::size_t>(place), halfWidths.size() - 2);
        const double width = std::lerp(halfWidths[step], halfWidths[step + 1], place - static_cast<double>(step));
        Point along = axis[std::min(i + 1, last)] - axis[i > 0 ? i - 1 : 0];
        along *= width / std::max(cv::norm(along), 1e-9);
        const Point across(-along.y, along.x);
        left.push_back(axis[i] + across);
        right.push_back(axis[i] - across);
        if (i == last)
            left = joined(left, {axis[i] + 0.7 * (along + across), axis[i] + along, axis[i] + 0.7 * (along - across)});
    }
    std::ranges::reverse(right);
    return joined(left, right);
}

Curve part(const Curve& line, double from, double to) {
    const auto last = static_cast<double>(line.size() - 1);
    return {line.begin() + std::lround(from * last), line.begin() + std::lround(to * last) + 1};
}

Curve moved(Curve curve, Point by) {
    for (Point& point : curve)
        point += by;
    return curve;
}

Curve scaled(Curve curve, Point by) {
    for (Point& point : curve)
        point = {point.x * by.x, point.y * by.y};
    return curve;
}

Curve joined(Curve first, const Curve& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Curve shaken(Curve curve, double reach, Random& random) {
    for (Point& point : curve)
        point += Point{random.uniform(-reach, reach), random.uniform(-reach, reach)};
    return curve;
}

} // namespace pantomo::synth
