#pragma once

#include "core/domain/annotation.h"
#include "core/domain/charting.h"

namespace pantomo {

/// A tooth's long axis, from the second moments of its outline. Lengths are in image pixels.
struct ToothAxis {
    ImagePoint centroid;
    ImagePoint direction;   ///< unit vector from the apex to the crown
    double apexOffset = 0;  ///< along `direction` from the centroid; negative
    double crownOffset = 0; ///< along `direction` from the centroid; positive
    double width = 0;
    bool isReliable = false; ///< false for a nearly round outline, whose axis is then taken as vertical

    /// The position of a point along the axis: 0 at the apex and 1 at the occlusal surface.
    double getFraction(double x, double y) const;
    /// The inverse of getFraction(), on the axis.
    ImagePoint getPoint(double fraction) const;
};

/// `mask` must not be empty. The crown of a horizontal tooth is taken to point mesially.
ToothAxis computeToothAxis(int tooth, const Mask& mask);

struct AngulationProposal {
    Angulation angulation = Angulation::Unspecified;
    int degrees = 0;        ///< positive for a mesial tilt
    int referenceTooth = 0; ///< the molar whose axis is the reference; 0 for the image's vertical
};

/// Winter's class of a third molar, from the angle between its axis and that of the nearest molar: vertical within
/// 10 degrees, horizontal from 80 degrees. Empty for other teeth and for an outline without a reliable axis.
std::optional<AngulationProposal> proposeAngulation(const Analysis& teeth, int tooth);

} // namespace pantomo
