#pragma once

#include "core/imaging/synthetic/curve.h"

#include <set>
#include <string>

namespace pantomo::synth {

enum class ToothKind { Incisor, Canine, Premolar, Molar };
enum class Filling { None, Composite, Amalgam };

/// One place in an arch, in units of the plan. The x of `tip` is the distance from the midline, on either side.
struct PlannedTooth {
    int number = 0; ///< FDI
    ToothKind kind = ToothKind::Incisor;
    bool present = true;
    double width = 0;
    double crownHeight = 0;
    double rootLength = 0;
    Point tip;       ///< the middle of the biting edge
    double tilt = 0; ///< radians by which the root points away from the midline
    Point crest;     ///< where the bone ends beside the tooth
    Filling filling = Filling::None;
    std::set<std::string, std::less<>> conditions;

    bool has(std::string_view condition) const { return conditions.contains(condition); }
    /// From the tooth's own coordinates (x distal, y from the biting edge to the apex) to the plan.
    Point toPlan(Point own) const;
};

/// What is to be drawn: all 32 places, each quadrant from the midline outwards.
struct Patient {
    std::vector<PlannedTooth> teeth;

    /// The place of a permanent number, whatever stands there now.
    PlannedTooth& at(int number);
};

/// Sound arches of varied size and shape.
Patient planArches(Random& random);

/// Gives the tooth a built-in condition, and those that come with it: a post needs a root filling.
void afflict(Patient& patient, int number, std::string_view condition, Random& random);

/// The permanent teeth on which a condition is drawn, the clearest first. None for a condition that is not built in.
std::vector<int> sitesOf(std::string_view condition);

/// Adds `featured` and a lifetime's other conditions, fillings and extractions.
void addHistory(Patient& patient, std::string_view featured, Random& random);

} // namespace pantomo::synth
