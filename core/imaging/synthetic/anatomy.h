#pragma once

#include "core/imaging/synthetic/film.h"
#include "core/imaging/synthetic/panoramic.h"
#include "core/imaging/synthetic/patient.h"

/// The layers of a drawing, in the order in which they are painted.
namespace pantomo::synth {

/// Soft tissue, airway, spine, hyoid, skull base, nose and palate.
void paintHead(Film& film, Random& random);

/// Mandible and maxilla with its sinuses, up to the crests of the patient's arches.
void paintJaws(Film& film, const Patient& patient, Random& random);

/// Paints one tooth with its socket and conditions, and adds its truth to `drawing`.
void paintTooth(Film& film, const PlannedTooth& tooth, Random& random, Drawing& drawing);

/// One side of the head. Its curves are given for the viewer's right and differ a little each time.
struct Side {
    double sign;
    Random& random;

    Curve mirrored(const Curve& points, double variation) const {
        return scaled(shaken(points, variation, random), {sign, 1});
    }
    Curve line(const Curve& points, double variation = 5) const { return path(mirrored(points, variation)); }
    Curve outline(const Curve& points, double variation = 5) const { return loop(mirrored(points, variation)); }
    double about(double amount) const { return amount * random.uniform(0.7, 1.3); }
};

} // namespace pantomo::synth
