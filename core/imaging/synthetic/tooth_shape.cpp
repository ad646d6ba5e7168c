#include "core/imaging/synthetic/tooth_shape.h"

#include "core/domain/fdi.h"

namespace pantomo::synth {
namespace {

// Outlines here have x in half widths of the crown and y in heights of the crown.
// clang-format off
Curve crownOf(ToothKind kind) {
    switch (kind) {
    case ToothKind::Incisor:
        return {{-.66, 1.2}, {-.74, .95}, {-.92, .6}, {-1, .2}, {-.86, .03}, {0, 0}, {.78, .05}, {1, .27}, {.9, .64},
                {.72, .96}, {.64, 1.2}};
    case ToothKind::Canine:
        return {{-.68, 1.2}, {-.75, .95}, {-.95, .62}, {-.98, .34}, {-.55, .13}, {-.06, 0}, {.5, .16}, {1, .42},
                {.92, .7}, {.73, .97}, {.66, 1.2}};
    case ToothKind::Premolar:
        return {{-.64, 1.25}, {-.72, .98}, {-.93, .68}, {-1.02, .4}, {-.82, .2}, {-.42, .11}, {0, 0}, {.42, .12},
                {.82, .22}, {1.02, .44}, {.92, .72}, {.7, 1}, {.62, 1.25}};
    case ToothKind::Molar:
        break;
    }
    return {{-.74, 1.35}, {-.79, 1.02}, {-.94, .72}, {-1.01, .4}, {-.86, .14}, {-.54, 0}, {-.26, .08}, {-.03, .16},
            {.2, .08}, {.48, .01}, {.82, .15}, {1.01, .44}, {.95, .75}, {.79, 1.03}, {.74, 1.35}, {0, 1.48}};
}

Curve dentineOf(ToothKind kind) {
    if (kind == ToothKind::Molar)
        return {{-1, 1.7}, {-.84, 1.05}, {-.8, .7}, {-.73, .42}, {-.53, .27}, {-.03, .42}, {.48, .28}, {.73, .45},
                {.8, .72}, {.84, 1.05}, {1, 1.7}};
    return {{-1, 1.6}, {-.76, 1.02}, {-.72, .68}, {-.62, .42}, {0, .24}, {.62, .44}, {.7, .7}, {.74, 1.02}, {1, 1.6}};
}

Curve chamberOf(ToothKind kind) {
    if (kind == ToothKind::Molar)
        return {{-.37, 1.16}, {-.36, .98}, {-.31, .8}, {-.16, .9}, {.12, .92}, {.28, .85}, {.34, 1}, {.35, 1.16},
                {0, 1.12}};
    return {{-.11, 1.25}, {-.15, .98}, {-.09, .76}, {0, .66}, {.09, .76}, {.15, .98}, {.11, 1.25}};
}
// clang-format on

/// `stations` are the root's offsets from the tooth's axis at the neck, half way and at the apex.
Root growRoot(const PlannedTooth& tooth, cv::Point3d stations, double halfWidth, double length, double hook) {
    const double neck = tooth.crownHeight * 0.92;
    const Curve axis = path({{stations.x, neck},
                             {std::lerp(stations.x, stations.y, 0.55), neck + 0.28 * length},
                             {stations.y, neck + 0.55 * length},
                             {std::lerp(stations.y, stations.z, 0.5) + 0.25 * hook, neck + 0.8 * length},
                             {stations.z + hook, neck + length}});
    const double w = halfWidth;
    return {axis, tube(axis, {w, 0.94 * w, 0.85 * w, 0.74 * w, 0.59 * w, 0.33 * w}), std::max(2.8, 0.27 * w)};
}

std::vector<Root> rootsOf(const PlannedTooth& tooth, Random& random) {
    const double half = tooth.width / 2;
    const double length = tooth.rootLength;
    const double hook = random.normal(3, 3.5);
    if (tooth.kind != ToothKind::Molar)
        return {growRoot(tooth, {0, 0.5, 1}, 0.7 * half, length, hook)};
    // First molars spread their roots, third molars tend to fuse them, and deciduous roots straddle a germ.
    const double typicalSpread = fdi::isDeciduous(tooth.number) ? 0.8 : 0.58 - 0.11 * (fdi::position(tooth.number) - 6);
    const double spread = half * (typicalSpread + random.uniform(-0.06, 0.06));
    const double neck = 0.38 * half;
    const double girth = (fdi::isDeciduous(tooth.number) ? 0.33 : 0.41) * half;
    if (!fdi::isUpper(tooth.number))
        return {growRoot(tooth, {-neck, -spread, -0.65 * spread}, girth, length, hook + 4),
                growRoot(tooth, {neck, 0.9 * spread, 0.95 * spread}, girth, 0.95 * length, hook)};
    return {growRoot(tooth, {-neck, -spread, -0.7 * spread}, girth, 0.9 * length, hook + 2),
            growRoot(tooth, {neck, 0.9 * spread, 0.85 * spread}, girth, 0.86 * length, hook - 2),
            growRoot(tooth, {0, 0, 2}, 1.1 * girth, 1.05 * length, hook / 2)};
}

} // namespace

ToothShape shapeOf(const PlannedTooth& tooth, Random& random) {
    const Point unit(tooth.width / 2, tooth.crownHeight);
    const auto outline = [&](const Curve& points) { return loop(shaken(scaled(points, unit), 0.9, random)); };
    return {outline(crownOf(tooth.kind)), outline(dentineOf(tooth.kind)), outline(chamberOf(tooth.kind)),
            rootsOf(tooth, random)};
}

} // namespace pantomo::synth
