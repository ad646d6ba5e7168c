#include "tests/core/ml/inference/changes.h"

#include "core/domain/fdi.h"
#include "core/imaging/crop.h"
#include "core/imaging/mask_image.h"
#include "core/ml/inference/analyser.h"

#include <opencv2/imgproc.hpp>

namespace pantomo::test {
namespace {

auto gamma(double power) {
    return [power](cv::Mat& image) {
        image.convertTo(image, CV_32F, 1.0 / 255);
        cv::pow(image, power, image);
        image.convertTo(image, CV_8U, 255);
    };
}

void addLetterhead(cv::Mat& page) {
    cv::putText(page, "Clinic of Radiology", {page.cols / 4, page.rows / 10}, cv::FONT_HERSHEY_SIMPLEX, 2, 0, 4);
    cv::circle(page, {page.cols / 8, page.rows / 12}, page.rows / 20, 60, cv::FILLED);
    cv::line(page, {0, page.rows / 6}, {page.cols, page.rows / 6}, 0, 3);
}

cv::Mat placed(const cv::Mat& image, const Change& change, int background) {
    const cv::Size size(cvRound(image.cols * change.size.width), cvRound(image.rows * change.size.height));
    const cv::Rect2d& place = change.place;
    const cv::Rect area =
        cv::Rect2d(place.x * size.width, place.y * size.height, place.width * size.width, place.height * size.height);
    cv::Mat scaled;
    cv::resize(image, scaled, area.size(), 0, 0, area.width < image.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
    cv::Mat result(size, CV_8U, cv::Scalar(background));
    const cv::Rect visible = area & cv::Rect({}, size);
    scaled(visible - area.tl()).copyTo(result(visible));
    if (change.mirrored)
        cv::flip(result, result, 1);
    return result;
}

} // namespace

const std::vector<Change>& changes() {
    static const std::vector<Change> list = {
        {.name = "half the resolution", .size = {0.5, 0.5}},
        {.name = "twice the resolution, 12 bits",
         .size = {2, 2},
         .finish = [](cv::Mat& image) { image.convertTo(image, CV_16U, 16); }},
        {.name = "gamma 0.6", .finish = gamma(0.6)},
        {.name = "gamma 1.7", .finish = gamma(1.7)},
        {.name = "square", .size = {0.52, 1}},
        {.name = "narrower field of view", .place = {-0.12, -0.1, 1.24, 1.16}},
        {.name = "wider field of view", .place = {0.05, 0.03, 0.9, 0.94}},
        {.name = "print-out",
         .place = {0.1, 0.25, 0.8, 0.4},
         .size = {1.25, 2.5},
         .finish = addLetterhead,
         .background = 255},
        {.name = "mirrored", .mirrored = true},
    };
    return list;
}

int teethKept(ml::Analyser& analyser, const cv::Mat& pixels, const std::vector<Tooth>& expected, const Change& change) {
    cv::Mat changed = placed(pixels, change, change.background);
    change.finish(changed);
    const Analysis found = analyser.analyse(changed);
    return static_cast<int>(std::ranges::count_if(expected, [&](const Tooth& tooth) {
        const auto same = std::ranges::find(found.teeth, change.mirrored ? fdi::mirrored(tooth.number) : tooth.number,
                                            &Tooth::number);
        const cv::Mat whole =
            cutOut(viewOf(tooth.mask), {-tooth.mask.box().x, -tooth.mask.box().y, pixels.cols, pixels.rows});
        return same != found.teeth.end() && intersectionOverUnion(toMask(placed(whole, change, 0)), same->mask) >= 0.5;
    }));
}

} // namespace pantomo::test
