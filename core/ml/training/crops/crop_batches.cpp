#include "core/ml/training/crops/crop_batches.h"

#include "core/imaging/network_crop.h"
#include "core/ml/nn/vit.h"
#include "core/ml/training/team.h"

#include <ATen/Parallel.h>
#include <opencv2/imgproc.hpp>

namespace pantomo::ml {
namespace {

/// Each new pixel comes from `centre`, plus `axes` times its own offset from the middle.
cv::Mat sampled(const cv::Mat& crop, cv::Matx22d axes, const cv::Vec2d& centre, int border, Random& random) {
    if (random.chance(0.5))
        axes = axes * cv::Matx22d(-1, 0, 0, 1);
    const cv::Vec2d shift = centre - axes * cv::Vec2d::all((crop.rows - 1) / 2.0);
    cv::Mat result;
    cv::warpAffine(crop, result, cv::Matx23d(axes(0, 0), axes(0, 1), shift[0], axes(1, 0), axes(1, 1), shift[1]),
                   crop.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, border);
    return result;
}

} // namespace

cv::Mat randomResizedCrop(const cv::Mat& crop, double leastArea, Random& random) {
    const double area = random.uniform(leastArea, 1);
    const double widest = std::min(4 / 3.0, 1 / area);
    const double aspect = std::pow(widest, random.uniform(-1, 1));
    const cv::Vec2d part(std::sqrt(area * aspect), std::sqrt(area / aspect));
    cv::Vec2d centre;
    for (const int axis : {0, 1})
        centre[axis] = crop.rows * random.uniform(part[axis] / 2, 1 - part[axis] / 2) - 0.5;
    return sampled(crop, cv::Matx22d::diag(part), centre, cv::BORDER_REPLICATE, random);
}

cv::Mat randomTurnAndJitter(const cv::Mat& crop, double degrees, double jitter, Random& random) {
    const double angle = random.uniform(-degrees, degrees) * std::numbers::pi / 180;
    const double brightness = random.uniform(1 - jitter, 1 + jitter);
    const double contrast = random.uniform(1 - jitter, 1 + jitter);
    cv::Mat result = sampled(crop, {std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle)},
                             cv::Vec2d::all((crop.rows - 1) / 2.0), cv::BORDER_CONSTANT, random);
    result.convertTo(result, CV_8U, brightness);
    result.convertTo(result, CV_8U, contrast, (1 - contrast) * cv::mean(result)[0]);
    return result;
}

CropBatch CropLoader::load(std::span<const std::uint32_t> numbers, const Augment& augment) const {
    const std::int64_t count = std::ssize(numbers);
    const std::int64_t conditions = std::ssize(set_.conditions());
    const std::int64_t own = set_.size(split_);
    const Tensor levels = torch::empty({count, 1, side_, side_}, torch::kByte);
    const Tensor answers = torch::empty({count, conditions}, torch::kChar);
    at::parallel_for(0, count, 4, [&](std::int64_t begin, std::int64_t end) {
        CropSet::Reader first(set_, split_, context_);
        CropSet::Reader beyond(set_, Split::Unlabelled, context_);
        for (std::int64_t place = begin; place < end; ++place) {
            CropSet::Reader& reader = numbers[place] < own ? first : beyond;
            const std::int64_t index = numbers[place] < own ? numbers[place] : numbers[place] - own;
            const cv::Mat crop = squared(reader.crop(index), side_);
            (augment ? augment(crop, place) : crop)
                .copyTo(cv::Mat(side_, side_, CV_8U, levels.data_ptr<std::uint8_t>() + place * side_ * side_));
            std::ranges::copy(reader.labels(index).answers, answers.data_ptr<std::int8_t>() + place * conditions);
        }
    });
    return {vitInput(levels.to(device_)), answers.to(device_)};
}

CropOrder::CropOrder(std::function<std::vector<std::uint32_t>()> list, std::uint64_t seed)
    : list_(std::move(list)), seed_(seed), shuffled_(list_()) {}

std::pair<std::vector<std::uint32_t>, std::vector<Random>> CropOrder::draw(int step, int batch) {
    std::pair<std::vector<std::uint32_t>, std::vector<Random>> drawn;
    const std::int64_t length = std::ssize(shuffled_);
    const auto [begin, end] = team::share(batch);
    for (std::int64_t place = begin; place < end; ++place) {
        const std::int64_t position = std::int64_t{step} * batch + place;
        if (std::exchange(pass_, position / length) != position / length) {
            shuffled_ = std::vector<std::uint32_t>();
            shuffled_ = list_();
            Random(seed_, pass_).shuffle(shuffled_);
        }
        drawn.first.push_back(shuffled_[position % length]);
        drawn.second.emplace_back(~seed_, position);
    }
    return drawn;
}

} // namespace pantomo::ml
