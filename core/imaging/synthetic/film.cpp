#include "core/imaging/synthetic/film.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo::synth {

Sheet::Sheet(cv::Size film, Placement placement, const Curve& extent, double margin)
    : placement_(std::move(placement)), scale_(static_cast<double>(film.height) / planSize.height) {
    std::vector<cv::Point> corners;
    for (const Point& point : extent)
        corners.emplace_back(placement_(point));
    const cv::Rect bounds = cv::boundingRect(corners);
    const int pad = cvCeil(margin * scale_) + 2;
    // What lies off the film keeps one pixel at its edge, so that no caller meets an empty image.
    const cv::Point first(std::clamp(bounds.x - pad, 0, film.width - 1),
                          std::clamp(bounds.y - pad, 0, film.height - 1));
    const cv::Point end(std::clamp(bounds.br().x + pad, first.x + 1, film.width),
                        std::clamp(bounds.br().y + pad, first.y + 1, film.height));
    area_ = {first, end};
}

cv::Mat Sheet::fill(const Curve& outline, double blur) const {
    constexpr int fractionBits = 4;
    std::vector<cv::Point> corners;
    for (const Point& point : outline)
        corners.emplace_back((placement_(point) - Point(area_.tl())) * (1 << fractionBits));
    cv::Mat image(area_.size(), CV_8U, cv::Scalar(0));
    cv::fillPoly(image, std::vector<std::vector<cv::Point>>{corners}, 255, cv::LINE_AA, fractionBits);
    image.convertTo(image, CV_32F, 1.0 / 255);
    return blur > 0 ? blurred(image, blur) : image;
}

cv::Mat Sheet::blurred(const cv::Mat& image, Point blur) const {
    const Point sigma = blur * scale_;
    // A wide blur is made on a small copy, at a small fraction of the cost.
    const cv::Size small(cvCeil(image.cols / std::max(1.0, std::floor(sigma.x / 2))),
                         cvCeil(image.rows / std::max(1.0, std::floor(sigma.y / 2))));
    cv::Mat result;
    cv::resize(image, result, small, 0, 0, cv::INTER_AREA);
    cv::GaussianBlur(result, result, {}, sigma.x * small.width / image.cols, sigma.y * small.height / image.rows);
    cv::resize(result, result, image.size());
    return result;
}

cv::Mat Sheet::distanceFrom(const cv::Mat& shape) const {
    cv::Mat distance;
    cv::distanceTransform(shape < 0.5, distance, cv::DIST_L2, cv::DIST_MASK_5);
    return distance / scale_;
}

cv::Mat Sheet::noise(Point grain, Random& random) const {
    const Point cell = grain * scale_;
    cv::Mat_<float> grains(cvCeil(area_.height / cell.y) + 2, cvCeil(area_.width / cell.x) + 2);
    cv::RNG(random.next()).fill(grains, cv::RNG::NORMAL, 0, 1);
    cv::Mat smooth;
    cv::resize(grains, smooth, {cvCeil(grains.cols * cell.x), cvCeil(grains.rows * cell.y)}, 0, 0, cv::INTER_CUBIC);
    return smooth(cv::Rect({}, area_.size()));
}

cv::Mat ramp(const cv::Mat& image, double from, double to) {
    cv::Mat result;
    image.convertTo(result, CV_32F, 1 / (to - from), -from / (to - from));
    cv::threshold(result, result, 1, 1, cv::THRESH_TRUNC);
    cv::threshold(result, result, 0, 0, cv::THRESH_TOZERO);
    return result;
}

cv::Mat veins(const cv::Mat& noise, double width) {
    return ramp(cv::abs(noise), width, 0);
}

Film::Film(cv::Size size, Placement placement, Random random)
    : placement(std::move(placement)), random(random), density(size, CV_32F, cv::Scalar(0)), bone(density.clone()),
      texture(density.clone()) {}

void Film::shade(const Curve& outline, double amount, Point blur) {
    const Sheet patch = sheet(outline, 3.5 * std::max(blur.x, blur.y));
    const cv::Mat unevenness = 1 + 0.13 * patch.noise({110, 80}, random);
    patch.of(density) += patch.blurred(patch.fill(outline), blur).mul(unevenness, amount);
}

void Film::plate(const Curve& line, double width, double amount, Point blur) {
    std::vector<double> halfWidths(9, 0);
    for (std::size_t i = 1; i + 1 < halfWidths.size(); ++i)
        halfWidths[i] = width * random.uniform(0.12, 0.6);
    shade(tube(line, halfWidths), 0.6 * amount, blur);
    shade(tube(moved(line, {random.normal(0, 3), random.normal(0, 3)}), halfWidths), 0.6 * amount, 2.6 * blur);
}

void Film::roughen() {
    const Sheet sheet = whole();
    const double unit = static_cast<double>(density.rows) / planSize.height;
    const auto drift = [&] {
        return cv::Mat(unit * (1.7 * sheet.noise({47, 41}, random) + 0.7 * sheet.noise({17, 15}, random)));
    };
    const cv::Mat across = drift();
    cv::remap(density.clone(), density, across, drift(), cv::INTER_LINEAR | cv::WARP_RELATIVE_MAP,
              cv::BORDER_REPLICATE);
}

} // namespace pantomo::synth
