#pragma once

#include "core/imaging/synthetic/patient.h"

namespace pantomo::synth {

struct Root {
    Curve axis; ///< from inside the crown to the apex; the canal follows it
    Curve outline;
    double canalWidth = 0;
};

/// A tooth's outlines in its own coordinates. See PlannedTooth::toPlan.
struct ToothShape {
    Curve crown; ///< with the trunk that joins the roots
    Curve dentine;
    Curve chamber;
    std::vector<Root> roots;
};

ToothShape shapeOf(const PlannedTooth& tooth, Random& random);

} // namespace pantomo::synth
