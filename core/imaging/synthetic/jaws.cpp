#include "core/domain/fdi.h"
#include "core/imaging/synthetic/anatomy.h"

#include <algorithm>

namespace pantomo::synth {
namespace {

/// The crest of one quadrant from the back to the midline, as on the viewer's right.
Curve crestOf(const Patient& patient, bool upper, double sign) {
    Curve crest;
    for (const PlannedTooth& tooth : patient.teeth)
        if (fdi::isUpper(tooth.number) == upper && fdi::isPatientRight(tooth.number) == (sign < 0))
            crest.insert(crest.begin(), tooth.crest);
    return crest;
}

/// Two halves that each run from the midline around to the midline.
Curve bothHalves(const Curve& left, const Curve& right) {
    return loop(joined(right, {left.rbegin(), left.rend()}));
}

// clang-format off
void paintRamusDetail(Film& film, const Side& side, const Curve& half) {
    film.shade(blob(half[10] + Point(-8 * side.sign, 38), {25, 36}, 0.08, side.random), side.about(0.08), {5, 7});
    film.plate(moved(path({half.begin() + 6, half.begin() + 10}), {-14 * side.sign, 0}), 26, 0.045, {6, 6});
    film.plate(side.line({{418, 290}, {424, 370}, {420, 440}, {385, 500}, {310, 552}}, 3), 16, side.about(0.05),
               {3.5, 3.5}); // oblique ridge
    const Curve canal = side.line({{505, 345}, {492, 440}, {452, 540}, {385, 608}, {290, 650}, {200, 668}, {165, 655}});
    film.shade(tube(canal, {4, 12, 11, 11, 11, 10, 8}), 0.025, {1.6, 1.6});
    film.shade(tube(canal, {4, 9, 8, 8, 8, 8, 8}), -0.042, {1.8, 1.8});
    film.shade(blob(canal.back(), {11, 9}, 0.15, side.random), -0.025, {3, 3}); // mental foramen
    film.shade(side.outline({{190, 680}, {290, 625}, {400, 570}, {420, 600}, {310, 675}, {210, 715}}), -0.03,
               {24, 18}); // submandibular fossa
}

cv::Mat paintMandible(Film& film, const Patient& patient, Random& random) {
    const double chin = random.uniform(-22, 8);
    const double angle = random.uniform(-18, 18);
    const Curve border = {{45, 778 + chin}, {170, 768 + chin}, {290, 738 + chin}, {400, 690 + chin / 2}, {485, 648 + angle / 2},
                          {556 + angle / 2, 602 + angle}, {586, 520}, {586, 380}, {598, 250}, {612, 165}, {584, 126},
                          {550, 144}, {542, 200}, {520, 246}, {486, 258}, {452, 232}, {420, 196}, {406, 230},
                          {412, 310}, {414, 390}};
    std::vector<Curve> halves;
    for (const double sign : {-1, 1}) {
        const Side side{sign, random};
        halves.push_back(joined(side.mirrored(border, 3.5), side.mirrored(crestOf(patient, false, sign), 0)));
        paintRamusDetail(film, side, halves.back());
    }
    const Sheet sheet = film.whole();
    const cv::Mat bone = sheet.fill(bothHalves(halves[0], halves[1]), 1.6);
    // The body is thick and the upper ramus thin.
    const cv::Mat body = sheet.fill({{-520, 420}, {520, 420}, {520, 900}, {-520, 900}}, 70);
    const Curve lowerEdge = path(joined({halves[0].rend() - 6, halves[0].rend()}, {halves[1].begin(), halves[1].begin() + 6}));
    const cv::Mat cortex = sheet.fill(tube(lowerEdge, {2, 12, 20, 23, 21, 23, 20, 12, 2}), 4);
    film.density += bone.mul(0.01 + 0.03 * body + 0.09 * sheet.blurred(bone, 12) + random.uniform(0.09, 0.14) * cortex);
    film.shade(blob({0, 705 + chin}, {150, 34}, 0.1, random), 0.025, {25, 16});
    film.shade(blob({0, 700 + chin}, {9, 13}, 0.2, random), 0.035, {3, 3}); // genial tubercles
    return bone.mul(0.35 + 0.65 * body);
}

cv::Mat paintMaxilla(Film& film, const Patient& patient, Random& random) {
    const Sheet sheet = film.whole();
    const double floor = random.uniform(-14, 18);
    std::vector<Curve> halves;
    cv::Mat sinuses = cv::Mat::zeros(film.density.size(), CV_32F);
    for (const double sign : {-1, 1}) {
        const Side side{sign, random};
        halves.push_back(joined(side.mirrored({{40, 244}, {200, 240}, {350, 240}, {378, 280}, {372, 330}}, 3),
                                side.mirrored(crestOf(patient, true, sign), 0)));
        const Curve sinus = side.outline({{116, 130}, {112, 220}, {138, 280 + floor}, {190, 314 + floor},
                                          {245, 316 + floor}, {300, 288 + floor}, {350, 250}, {366, 170}, {350, 95},
                                          {290, 118}, {200, 128}}, 7);
        const Sheet around = film.sheet(sinus, 20);
        around.of(sinuses) += around.fill(sinus, 3.5);
        film.plate(part(sinus, 0, 0.7), 4, side.about(0.085), {1.5, 1.2});
        film.plate(side.line({{322, 20}, {300, 120}, {291, 205}, {299, 256}, {325, 266}, {356, 240}}, 4), 8,
                   side.about(0.17), {2.5, 2.5}); // zygomatic process
    }
    const cv::Mat bone = sheet.fill(bothHalves(halves[0], halves[1]), 2.4);
    film.density += bone.mul(0.13 * sheet.blurred(bone, 14)) - sinuses.mul(0.025 + 0.06 * bone);
    film.plate(path({{0, 290}, {0, 340}, {0, 400}}), 4, -0.035, {1.5, 3}); // midline suture
    return 0.85 * bone.mul(1 - 0.7 * sinuses);
}
// clang-format on

} // namespace

void paintJaws(Film& film, const Patient& patient, Random& random) {
    const cv::Mat mandible = paintMandible(film, patient, random);
    film.bone = mandible + paintMaxilla(film, patient, random);
    const Sheet sheet = film.whole();
    const cv::Mat struts = veins(sheet.noise({9, 5.3}, random) + 0.8 * sheet.noise({4.3, 3.7}, random), 0.9) - 0.28;
    const cv::Mat patchiness = 1 + 0.3 * sheet.noise({60, 45}, random);
    const cv::Mat marrow = 0.008 * sheet.noise({13, 11}, random) + 0.009 * sheet.noise({47, 37}, random);
    film.texture = film.bone.mul(random.uniform(0.032, 0.052) * struts.mul(patchiness) + marrow);
}

} // namespace pantomo::synth
