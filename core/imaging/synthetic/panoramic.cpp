#include "core/imaging/synthetic/panoramic.h"

#include "core/base/message.h"
#include "core/domain/condition.h"
#include "core/imaging/crop.h"
#include "core/imaging/synthetic/anatomy.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace pantomo::synth {
namespace {

/// Each part of a drawing has its own stream, so that a change to one part leaves the others as they were.
enum Stream : std::uint64_t { Planning, Posing, Unevenness, Head, Jaws, Exposure, FirstTooth };

/// How the patient stands in the machine: a lowered chin bends the arches into a smile, a turn widens one side.
Placement pose(cv::Size size, Random random) {
    const double zoom = random.uniform(0.98, 1.12);
    const double breadth = zoom * random.uniform(0.98, 1.1);
    const double smile = random.uniform(-6, 30);
    const double turn = random.normal(0, 0.02);
    const double roll = random.normal(0, 0.01);
    const Point centre{800 + random.normal(0, 8), 438 + random.uniform(-14, 8)};
    return [=](Point plan) {
        const double reach = std::tanh(plan.x / 520);
        const double x = plan.x * breadth * (1 + turn * reach);
        const double y = (plan.y - 440) * zoom + smile * (0.4 - 2 * reach * reach) + roll * plan.x;
        return Point((centre.x + x) * size.width / planSize.width, (centre.y + y) * size.height / planSize.height);
    };
}

/// From density to grey levels, with the detector's blur, noise and tone curve.
cv::Mat expose(const Film& film, Random random) {
    const Sheet sheet = film.whole();
    cv::Mat image = film.density + film.texture + 0.012 * sheet.noise({170, 150}, random) +
                    0.004 * sheet.noise({30, 900}, random) + 0.002 * sheet.noise({260, 4}, random);
    image = sheet.blurred(image, {random.uniform(1, 1.6), 1});
    image += random.uniform(0.1, 0.4) * (image - sheet.blurred(image, 14));
    image += random.uniform(0.005, 0.011) * sheet.noise({1.7, 1.5}, random);
    const double black = random.uniform(-0.07, -0.01);
    cv::Mat grey;
    ramp(image, black, 1.25).convertTo(grey, CV_8U, 255);
    const double gain = random.uniform(2, 2.5);
    const double toe = random.uniform(1.05, 1.35);
    cv::Mat_<uchar> curve(1, 256);
    for (int level = 0; level < curve.cols; ++level)
        curve(level) = cv::saturate_cast<uchar>(255 * std::tanh(gain * std::pow(level / 255.0, toe)) / std::tanh(gain));
    cv::LUT(grey, curve, grey);
    return grey;
}

void markSynthetic(cv::Mat& pixels) {
    const int height = pixels.rows;
    const auto write = [&](const char* text, cv::Point at) {
        cv::putText(pixels, text, at, cv::FONT_HERSHEY_SIMPLEX, height / 1100.0, 235, 1 + height / 800, cv::LINE_AA);
    };
    write("SYNTHETIC", {height / 35, height - height / 35});
    write("L", {pixels.cols - height / 20, height - height / 35});
}

Drawing draw(const Patient& patient, std::uint64_t seed, cv::Size size) {
    Film film(size, pose(size, Random(seed, Posing)), Random(seed, Unevenness));
    // What lies around the jaws is out of focus, so half the resolution is enough for it.
    Film surroundings(size / 2, pose(size / 2, Random(seed, Posing)), Random(seed, Unevenness));
    Random head(seed, Head);
    paintHead(surroundings, head);
    surroundings.roughen();
    cv::resize(surroundings.density, film.density, size);
    Random jaws(seed, Jaws);
    paintJaws(film, patient, jaws);
    Drawing drawing;
    for (const PlannedTooth& tooth : patient.teeth) {
        Random random(seed, FirstTooth + tooth.number);
        if (tooth.present)
            paintTooth(film, tooth, random, drawing);
    }
    drawing.pixels = expose(film, Random(seed, Exposure));
    markSynthetic(drawing.pixels);
    return drawing;
}

} // namespace

std::vector<ToothLabel> Drawing::labels() const {
    std::vector<ToothLabel> labels;
    labels.reserve(lesions.size());
    for (const Lesion& lesion : lesions)
        labels.push_back({lesion.tooth, lesion.condition});
    return labels;
}

Drawing drawPanoramic(std::uint64_t seed, cv::Size size) {
    if (std::min(size.width, size.height) < 200 || std::max(size.width, size.height) > 6000)
        throw Error("Cannot generate an image of %1 x %2 pixels: each side must be from 200 to 6000", size.width,
                    size.height);
    Random random(seed, Planning);
    Patient patient = planArches(random);
    addHistory(patient, builtInConditions()[seed % builtInConditions().size()].id, random);
    return draw(patient, seed, size);
}

cv::Mat drawExample(std::string_view condition) {
    constexpr std::uint64_t seed = 3;
    const std::vector<int> sites = sitesOf(condition);
    if (sites.empty())
        return {};
    Random random(seed, Planning);
    Patient patient = planArches(random);
    afflict(patient, sites.front(), condition, random);
    const Drawing drawing = draw(patient, seed, planSize);
    const auto tooth = std::ranges::find(drawing.teeth, drawing.lesions.front().tooth, &Tooth::number);
    return cutOut(drawing.pixels, cropArea(tooth->mask.box(), planSize, CropContext::More));
}

} // namespace pantomo::synth
