#include "core/ml/training/segmenter_loss.h"

#include "core/ml/training/mixed_precision.h"

namespace pantomo::ml {
namespace {

Tensor computePixelCrossEntropy(const Tensor& logits, const Tensor& truth) {
    return torch::binary_cross_entropy_with_logits(logits, truth, {}, {}, at::Reduction::None);
}

/// For each tooth a Gaussian over the cells that has the tooth's centre and slant and peaks at 1.
Tensor centreBlobs(const Tensor& inside) {
    const Tensor area = inside.sum({2, 3}, true);
    const auto mean = [&](const Tensor& values) { return (inside * values).sum({2, 3}, true) / area.clamp_min(1); };
    const Tensor column = torch::arange(inside.size(3), inside.options()).view({1, 1, 1, -1});
    const Tensor row = torch::arange(inside.size(2), inside.options()).view({1, 1, -1, 1});
    const Tensor x = column - mean(column);
    const Tensor y = row - mean(row);
    constexpr double shrink = 0.16;
    constexpr double leastVariance = 0.35;
    const Tensor xx = shrink * mean(x * x) + leastVariance;
    const Tensor yy = shrink * mean(y * y) + leastVariance;
    const Tensor xy = shrink * mean(x * y);
    const Tensor distance = (yy * x * x + xx * y * y - 2 * xy * x * y) / (xx * yy - xy * xy);
    return (-0.5 * (distance - distance.amin({2, 3}, true))).exp() * (area > 0);
}

/// The share of each stride-2 pixel of each window that its tooth covers.
Tensor windowTruth(const Tensor& bits, const MaskWindows& windows, const Tensor& image, const Tensor& slot) {
    const auto doubled = [](const Tensor& places, std::int64_t size) {
        return torch::stack({2 * places, 2 * places + 1}, 2).flatten(1).clamp(0, size - 1);
    };
    const Tensor rows = image.unsqueeze(1) * bits.size(1) + doubled(windows.rows, bits.size(1));
    const Tensor places = (rows * bits.size(2)).unsqueeze(2) + doubled(windows.columns, bits.size(2)).unsqueeze(1);
    const Tensor inside = bits.take(places).bitwise_right_shift(slot.to(torch::kInt).view({-1, 1, 1})) & 1;
    const Tensor inMap = ((windows.rows >= 0) & (2 * windows.rows < bits.size(1))).unsqueeze(2) &
                         ((windows.columns >= 0) & (2 * windows.columns < bits.size(2))).unsqueeze(1);
    return torch::avg_pool2d(inside.to(torch::kFloat), 2) * inMap;
}

} // namespace

Losses segmenterLosses(SegmenterNet& network, const Tensor& images, const SegmenterTruth& truth) {
    const auto indices = images.options().dtype(torch::kLong);
    const Tensor shifts = torch::arange(toothSlots, truth.cellBits.options()).view({1, -1, 1, 1});
    const Tensor inside = (truth.cellBits.unsqueeze(1).bitwise_right_shift(shifts) & 1).to(torch::kFloat);
    const Tensor area = inside.sum({2, 3});
    const Tensor known = truth.trusted * truth.labelled.unsqueeze(1) * (area > 0);
    const Tensor teeth = known.sum().clamp_min(1);
    const Tensor blobs = centreBlobs(inside);

    // Each mask is drawn from a random cell near the centre, as the peak will not always be exact.
    const Tensor cell =
        (blobs.square().flatten(2) / torch::empty_like(blobs).flatten(2).exponential_()).argmax(2).flatten();
    const Tensor tooth = torch::arange(cell.size(0), indices);
    const Tensor image = tooth.floor_divide(toothSlots);
    SegmenterMaps maps;
    MaskWindows windows;
    {
        const MixedPrecision fast(images.device());
        maps = network(images);
        windows = network->masksAt(maps, image, cell.floor_divide(inside.size(3)), cell % inside.size(3));
    }

    const Tensor doubtful = (inside * (1 - truth.trusted).view({-1, toothSlots, 1, 1})).amax(1);
    const Tensor heat = blobs.amax(1);
    const Tensor surplus =
        computePixelCrossEntropy(maps.centres, heat) + torch::xlogy(heat, heat) + torch::xlogy(1 - heat, 1 - heat);
    const Tensor centres = (surplus * (1 - doubtful) * truth.labelled.view({-1, 1, 1})).sum() / teeth;

    const Tensor logNumbers =
        maps.numbers.log_softmax(1).gather(1, truth.numbers.view({-1, toothSlots, 1, 1}).expand_as(inside));
    const Tensor numbers = -((logNumbers * inside).sum({2, 3}) / area.clamp_min(1) * known).sum() / teeth;

    const Tensor wanted = windowTruth(truth.bits, windows, image, tooth % toothSlots);
    const Tensor drawn = windows.logits.sigmoid();
    const Tensor dice = 1 - 2 * (drawn * wanted).sum({1, 2}) / ((drawn.square() + wanted.square()).sum({1, 2}) + 1);
    const Tensor pixels = computePixelCrossEntropy(windows.logits, wanted).sum({1, 2}) / (wanted.sum({1, 2}) + 100);

    const Tensor whole = computePixelCrossEntropy(maps.panoramic, truth.panoramic) +
                         computePixelCrossEntropy(maps.mixed, truth.mixed) * truth.panoramic;
    return {{"centres", 0.4 * centres},
            {"numbers", numbers},
            {"dice", 4 * (dice * known.flatten()).sum() / teeth},
            {"pixels", 2 * (pixels * known.flatten()).sum() / teeth},
            {"image", 0.5 * whole.mean()}};
}

} // namespace pantomo::ml
