#include "core/domain/fdi.h"
#include "core/imaging/synthetic/patient.h"

#include <array>

namespace pantomo::synth {
namespace {

struct Typical {
    ToothKind kind;
    double width;
    double crownHeight;
    double rootLength;
    double tiltDegrees;
};

using enum ToothKind;
// As a panoramic machine shows them: front teeth narrowed, back teeth widened.
constexpr std::array<Typical, 8> upperTeeth = {{{Incisor, 46, 62, 92, 0},
                                                {Incisor, 35, 54, 92, -1},
                                                {Canine, 41, 59, 112, -1},
                                                {Premolar, 39, 49, 93, -2},
                                                {Premolar, 39, 45, 96, -4},
                                                {Molar, 65, 45, 84, -8},
                                                {Molar, 58, 44, 80, -13},
                                                {Molar, 53, 42, 68, -21}}};
constexpr std::array<Typical, 8> lowerTeeth = {{{Incisor, 27, 47, 78, 0},
                                                {Incisor, 29, 49, 85, 1},
                                                {Canine, 37, 56, 100, 4},
                                                {Premolar, 41, 47, 95, 10},
                                                {Premolar, 43, 44, 99, 15},
                                                {Molar, 73, 45, 94, 19},
                                                {Molar, 68, 44, 86, 23},
                                                {Molar, 64, 43, 72, 29}}};

} // namespace

Point PlannedTooth::toPlan(Point own) const {
    const double across = own.x * std::cos(tilt) + own.y * std::sin(tilt);
    const double along = own.y * std::cos(tilt) - own.x * std::sin(tilt);
    return {(tip.x + across) * (fdi::isPatientRight(number) ? -1 : 1), tip.y + (fdi::isUpper(number) ? -along : along)};
}

PlannedTooth& Patient::at(int number) {
    return teeth.at((fdi::quadrant(number) - 1) * 8 + fdi::position(number) - 1);
}

Patient planArches(Random& random) {
    const double breadth = random.uniform(0.95, 1.04);
    const double length = random.uniform(0.92, 1.08);
    const double bite = random.uniform(10, 28);
    const double rise = random.uniform(42, 60);
    const double boneLoss = random.uniform(0, 9);
    Patient patient;
    for (int quadrant = 1; quadrant <= 4; ++quadrant) {
        const bool upper = quadrant <= 2;
        const double rootward = upper ? -1 : 1;
        double edge = random.uniform(0, 1.5);
        for (int position = 1; position <= 8; ++position) {
            const Typical& typical = (upper ? upperTeeth : lowerTeeth).at(position - 1);
            PlannedTooth tooth{.number = quadrant * 10 + position, .kind = typical.kind};
            tooth.width = typical.width * breadth * random.uniform(0.96, 1.04);
            tooth.crownHeight = typical.crownHeight * length * random.uniform(0.96, 1.04);
            tooth.rootLength = typical.rootLength * length * random.uniform(0.92, 1.08);
            tooth.tilt = (typical.tiltDegrees + random.normal(0, 2)) * std::numbers::pi / 180;
            // The beam passes obliquely through the premolars' contacts, so their shadows overlap.
            edge -= position == 4 || position == 5 ? random.uniform(1, upper ? 8 : 5) : random.uniform(-1, 2);
            const double span = tooth.width * std::cos(tooth.tilt);
            const double x = edge + span / 2;
            edge += span + (position > 5 ? 2 : 0);
            tooth.tip = {x - 0.35 * tooth.crownHeight * std::sin(tooth.tilt),
                         468 + rootward * bite / 2 - rise * std::pow(x / 340, 2.2) + random.normal(0, 1.5)};
            const Point neck = tooth.toPlan({0, tooth.crownHeight + 9 + boneLoss + random.uniform(-2, 3)});
            tooth.crest = {std::abs(neck.x), neck.y};
            patient.teeth.push_back(tooth);
        }
    }
    return patient;
}

} // namespace pantomo::synth
