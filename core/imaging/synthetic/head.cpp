#include "core/imaging/synthetic/anatomy.h"

namespace pantomo::synth {
namespace {

// clang-format off
void paintSoftTissue(Film& film, Random& random) {
    const Side left{-1, random};
    const Side right{1, random};
    film.shade({{-1100, -150}, {1100, -150}, {1100, 560}, {500, 600}, {0, 760}, {-500, 600}, {-1100, 560}},
               0.11, {50, 60});
    // The tongue's back leaves a dark gap under the palate unless the patient presses it up.
    const double gap = random.uniform(-30, 18);
    const Curve tongue = {{130, 284 + gap}, {300, 286 + gap}, {420, 322 + gap / 2}, {500, 410}, {535, 520}, {525, 620},
                          {490, 690}, {380, 740}, {130, 760}};
    const Curve half = left.mirrored(tongue, 6);
    const Sheet sheet = film.whole();
    const cv::Mat mouth = sheet.fill(loop(joined(right.mirrored(tongue, 6), {half.rbegin(), half.rend()})));
    const cv::Mat thickness = sheet.fill({{-700, 200}, {700, 200}, {700, 680}, {250, 640}, {-250, 640}, {-700, 680}}, 65);
    film.density += sheet.blurred(mouth, {7, 4}).mul(thickness, right.about(0.12));
    film.shade(blob({0, 466}, {330, 50}, 0.04, random), -0.1, {45, 22});
    film.shade(blob({0, 468}, {125, 30}, 0.05, random), -0.05, {18, 5}); // between the lips
    film.shade(loop({{-34, 456}, {0, 453}, {34, 456}, {22, 480}, {0, 486}, {-22, 480}}), right.about(0.07), {5, 1.5});
    // The spine's ghost lies over the front teeth.
    const double offset = random.normal(0, 8);
    film.shade(moved({{-45, 120}, {45, 120}, {85, 950}, {-85, 950}}, {offset, 0}), right.about(0.05), {26, 60});
    for (const double y : {575, 690, 810})
        film.shade(blob({offset, y}, {62, 42}, 0.15, random), right.about(0.05), {22, 12});
}

void paintNeck(Film& film, const Side& side, double hyoidHeight) {
    film.shade(side.outline({{250, 250}, {380, 236}, {462, 280}, {525, 365}, {545, 435}, {500, 400}, {425, 318},
                             {340, 275}}, 7), side.about(0.075), {7, 5}); // soft palate
    film.shade(side.outline({{640, 120}, {612, 260}, {622, 420}, {645, 600}, {670, 800}, {700, 1000}, {1100, 1000},
                             {1100, 100}}, 8), side.about(0.1), {10, 10});
    film.shade(side.outline({{640, 235}, {690, 200}, {735, 250}, {715, 330}, {668, 362}, {640, 320}}, 9),
               side.about(0.08), {7, 5}); // ear lobe
    film.plate(side.line({{690, 220}, {660, 310}, {628, 400}}), 11, side.about(0.07), {4, 3}); // styloid process
    // The other side's ramus throws a ghost with a sharp lower edge.
    film.shade(side.mirrored({{350, 130}, {1000, 130}, {1000, 545}, {560, 572}, {350, 578}}, 10), side.about(0.06),
               {50, 4});
    for (int level = 0; level < 5; ++level) {
        const Point corner(684 - 4 * level + 1.8 * level * level, 290 + 128 * level);
        const Curve body = side.outline(moved({{14, 10}, {70, 2}, {170, -12}, {180, 92}, {80, 96}, {22, 112}, {0, 108},
                                               {14, 58}}, corner), 5);
        const Sheet sheet = film.sheet(body, 14);
        const cv::Mat inside = sheet.fill(body, 3);
        sheet.of(film.density) += inside.mul(0.19 - 0.13 * sheet.blurred(inside, 6) +
                                             0.02 * sheet.noise({45, 30}, side.random) +
                                             0.008 * sheet.noise({7, 6}, side.random));
    }
    const Point drop(0, hyoidHeight);
    film.shade(side.outline(moved({{345, 742}, {372, 708}, {420, 690}, {520, 686}, {625, 668}, {630, 682}, {520, 706},
                                   {430, 722}, {385, 756}}, drop), 4), side.about(0.075), {7, 2});
    film.plate(side.line(moved({{352, 742}, {375, 711}, {420, 692}, {480, 688}}, drop), 2), 7, 0.06, {4, 2});
    film.shade(side.outline(moved({{505, 690}, {545, 640}, {560, 585}, {578, 592}, {572, 660}, {540, 740}}, drop)),
               side.about(0.04), {4, 3}); // epiglottis
}

void paintSkullBase(Film& film, const Side& side) {
    const Curve edge = side.line({{345, -60}, {372, 45}, {425, 100}, {478, 135}, {515, 163}, {540, 138}, {578, 108},
                                  {622, 122}, {655, 170}, {700, 215}, {770, 270}, {1000, 280}}, 4);
    const Curve base = joined(edge, side.mirrored({{1100, -200}, {345, -200}}, 0));
    const Sheet sheet = film.sheet(base, 30);
    const cv::Mat cells = 0.035 * sheet.noise({70, 30}, side.random) + 0.018 * sheet.noise({23, 11}, side.random) +
                          0.06 * sheet.blurred(veins(sheet.noise({75, 34}, side.random), 0.35), 2.5);
    sheet.of(film.density) += sheet.fill(base, 6).mul(side.about(0.2) + cells);
    film.plate(part(edge, 0.2, 0.75), 11, side.about(0.12), {3, 2.5});
    film.plate(side.line({{330, -10}, {385, 60}, {470, 92}, {570, 72}, {680, 30}}, 9), 12, side.about(0.16), {6, 3});
    const cv::Mat mastoid = sheet.fill(blob({side.sign * 750, 130}, {100, 120}, 0.2, side.random), 22);
    sheet.of(film.density) += mastoid.mul(side.about(0.16) + 0.05 * sheet.noise({13, 14}, side.random));
    film.shade(blob({side.sign * 668, 132}, {15, 19}, 0.15, side.random), -0.2, {4, 4}); // ear canal
    // Zygomatic arch and pterygoid plate.
    film.shade(side.outline({{305, 140}, {380, 122}, {450, 112}, {520, 135}, {515, 166}, {460, 170}, {400, 208},
                             {335, 252}, {303, 225}}), side.about(0.075), {12, 3});
    film.shade(side.outline({{385, 130}, {420, 140}, {445, 215}, {432, 290}, {392, 305}, {384, 220}}), 0.05, {5, 4});
    film.plate(side.line({{412, 85}, {398, 150}, {388, 215}, {392, 300}}, 4), 5, side.about(0.09), {2, 2});
}

void paintMidface(Film& film, const Side& side, double palateHeight) {
    const Curve orbit = side.outline({{118, 10}, {150, 85}, {215, 118}, {280, 100}, {318, 20}, {220, -90}});
    film.shade(orbit, -0.04, {8, 5});
    film.plate(part(orbit, 0, 0.7), 9, side.about(0.13), {4, 2.5});
    film.shade(side.outline({{12, 10}, {62, 0}, {92, 90}, {100, 190}, {70, 238}, {14, 236}}), -0.13, {6, 5});
    film.shade(side.outline({{34, 165}, {70, 135}, {170, 138}, {255, 165}, {240, 200}, {130, 208}, {50, 208}}),
               side.about(0.06), {14, 5}); // inferior concha
    film.shade(side.outline({{26, 55}, {70, 30}, {150, 50}, {130, 92}, {40, 104}}), side.about(0.07), {7, 4});
    film.plate(side.line({{66, -20}, {92, 70}, {104, 160}, {94, 222}, {55, 250}}), 14, side.about(0.1), {5, 4});
    const Point drop(0, palateHeight);
    film.plate(side.line(moved({{-30, 256}, {70, 256}, {180, 250}, {290, 252}, {385, 266}}, drop), 2.5), 15,
               side.about(0.24), {8, 2.2});
    film.plate(side.line(moved({{-90, 232}, {60, 230}, {190, 231}, {300, 238}, {400, 254}}, drop), 3), 20,
               side.about(0.18), {16, 3.5}); // the palate's ghost
}
// clang-format on

} // namespace

void paintHead(Film& film, Random& random) {
    paintSoftTissue(film, random);
    const double hyoidHeight = random.uniform(-35, 40);
    const double palateHeight = random.uniform(-10, 6);
    for (const double sign : {-1, 1}) {
        const Side side{sign, random};
        paintNeck(film, side, hyoidHeight);
        paintSkullBase(film, side);
        paintMidface(film, side, palateHeight);
    }
    film.plate(path(shaken({{0, -60}, {0, 60}, {0, 160}, {0, 290}}, 7, random)), 24, 0.13, {6, 8}); // nasal septum
    film.shade(blob({0, 250 + palateHeight}, {10, 24}, 0.1, random), 0.15, {4, 7});
    // The many thin walls of the face, out of focus and smeared by the sweep.
    const Curve face = {{-390, -100}, {390, -100}, {390, 235}, {-390, 235}};
    const Sheet sheet = film.sheet(face, 90);
    const cv::Mat walls = 0.022 * sheet.noise({60, 42}, random) + 0.008 * sheet.noise({19, 23}, random) +
                          0.009 * sheet.noise({90, 11}, random) +
                          0.04 * sheet.blurred(veins(sheet.noise({52, 64}, random), 0.2), 2.5);
    sheet.of(film.density) += sheet.fill(face, 25).mul(0.08 + walls);
}

} // namespace pantomo::synth
