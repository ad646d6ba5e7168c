#include "core/ml/nn/winograd_conv.h"

#include <cstring>

namespace pantomo::ml {
namespace {

using torch::Tensor;
constexpr int lanes = WinogradConv::lanes;
using Lanes = std::array<float, lanes>;
using Patch = std::array<Lanes, 36>;

// The interpolation points are 0, ±a, ±b and infinity. These round far less than the usual 1 and 2.
constexpr float a = 0.625F;
constexpr float b = 1.5F;
constexpr float aa = a * a;
constexpr float bb = b * b;

/// The input transform of one row (Step 1) or column (Step 6) of a patch, in place.
template <int Step>
void spread(Lanes* d) {
    for (int lane = 0; lane < lanes; ++lane) {
        const auto at = [&](int index) -> float& { return d[index * Step][lane]; };
        const float evenA = at(4) - bb * at(2);
        const float oddA = a * (at(3) - bb * at(1));
        const float evenB = at(4) - aa * at(2);
        const float oddB = b * (at(3) - aa * at(1));
        at(0) = aa * bb * at(0) - (aa + bb) * at(2) + at(4);
        at(5) = aa * bb * at(1) - (aa + bb) * at(3) + at(5);
        at(1) = evenA + oddA;
        at(2) = evenA - oddA;
        at(3) = evenB + oddB;
        at(4) = evenB - oddB;
    }
}

/// The output transform, which leaves its four values in the first four places.
template <int Step>
void gather(Lanes* m) {
    for (int lane = 0; lane < lanes; ++lane) {
        const auto at = [&](int index) -> float& { return m[index * Step][lane]; };
        const float sumA = at(1) + at(2);
        const float gapA = a * (at(1) - at(2));
        const float sumB = at(3) + at(4);
        const float gapB = b * (at(3) - at(4));
        at(0) += sumA + sumB;
        at(1) = gapA + gapB;
        at(2) = aa * sumA + bb * sumB;
        at(3) = aa * gapA + bb * gapB + at(5);
    }
}

/// Where each of a tile's pixels starts in a channels-last batch, counted in pixels; -1 outside the image.
template <int Side>
std::array<std::int64_t, Side * Side> pixelsOf(std::int64_t tile, std::int64_t height, std::int64_t width) {
    constexpr int margin = (Side - 4) / 2;
    const std::int64_t across = (width + 3) / 4;
    const std::int64_t down = (height + 3) / 4;
    std::array<std::int64_t, Side * Side> pixels{};
    for (int cell = 0; cell < Side * Side; ++cell) {
        const std::int64_t x = tile % across * 4 + cell % Side - margin;
        const std::int64_t y = tile / across % down * 4 + cell / Side - margin;
        const bool inside = x >= 0 && x < width && y >= 0 && y < height;
        pixels[cell] = inside ? (tile / across / down * height + y) * width + x : -1;
    }
    return pixels;
}

void spreadTiles(const Tensor& input, std::int64_t first, const Tensor& planes) {
    const std::int64_t channels = input.size(1);
    const std::int64_t planeStride = planes.stride(0);
    const float* source = input.const_data_ptr<float>();
    Patch patch;
    for (std::int64_t tile = 0; tile < planes.size(1); ++tile) {
        const auto pixels = pixelsOf<6>(first + tile, input.size(2), input.size(3));
        float* target = planes.data_ptr<float>() + tile * channels;
        for (std::int64_t channel = 0; channel < channels; channel += lanes) {
            for (int cell = 0; cell < 36; ++cell) {
                if (pixels[cell] < 0)
                    patch[cell] = {};
                else
                    std::memcpy(&patch[cell], source + pixels[cell] * channels + channel, sizeof(Lanes));
            }
            for (int column = 0; column < 6; ++column)
                spread<6>(&patch[column]);
            for (int row = 0; row < 6; ++row)
                spread<1>(&patch[6 * row]);
            for (int cell = 0; cell < 36; ++cell)
                std::memcpy(target + cell * planeStride + channel, &patch[cell], sizeof(Lanes));
        }
    }
}

void add(Lanes& sum, const float* values) {
    Lanes copy;
    std::memcpy(&copy, values, sizeof copy);
    for (int lane = 0; lane < lanes; ++lane)
        sum[lane] += copy[lane];
}

void gatherTiles(const Tensor& planes, std::int64_t first, const float* bias, const float* shortcut, float least,
                 const Tensor& output) {
    const std::int64_t channels = output.size(1);
    const std::int64_t planeStride = planes.stride(0);
    float* target = output.data_ptr<float>();
    Patch patch;
    for (std::int64_t tile = 0; tile < planes.size(1); ++tile) {
        const auto pixels = pixelsOf<4>(first + tile, output.size(2), output.size(3));
        const float* source = planes.const_data_ptr<float>() + tile * channels;
        for (std::int64_t channel = 0; channel < channels; channel += lanes) {
            for (int cell = 0; cell < 36; ++cell)
                std::memcpy(&patch[cell], source + cell * planeStride + channel, sizeof(Lanes));
            for (int column = 0; column < 6; ++column)
                gather<6>(&patch[column]);
            for (int row = 0; row < 4; ++row)
                gather<1>(&patch[6 * row]);
            for (int cell = 0; cell < 16; ++cell) {
                if (pixels[cell] < 0)
                    continue;
                const std::int64_t offset = pixels[cell] * channels + channel;
                Lanes sum = patch[cell / 4 * 6 + cell % 4];
                add(sum, bias + channel);
                if (shortcut != nullptr)
                    add(sum, shortcut + offset);
                for (float& value : sum)
                    value = value < least ? least : value;
                std::memcpy(target + offset, &sum, sizeof sum);
            }
        }
    }
}

/// [36, tiles, channels]. The gap between the planes keeps them off each other's cache lines.
Tensor planesFor(std::int64_t tiles, std::int64_t channels) {
    return torch::empty_strided({36, tiles, channels}, {tiles * channels + lanes, channels, 1});
}

} // namespace

WinogradConv::WinogradConv(const Tensor& weight, const Tensor& bias, bool relu)
    : bias_(bias.contiguous()), relu_(relu) {
    std::vector<float> values = {1 / (aa * bb), 0, 0};
    for (const float point : {a, -a, b, -b}) {
        const float scale = 1 / (2 * point * point * (2 * point * point - aa - bb));
        values.insert(values.end(), {scale, scale * point, scale * point * point});
    }
    values.insert(values.end(), {0, 0, 1});
    const Tensor side = torch::tensor(values).view({6, 3});
    weight_ = torch::kron(side, side).mm(weight.permute({2, 3, 1, 0}).reshape({9, -1})).view({36, weight.size(1), -1});
}

Tensor WinogradConv::operator()(const Tensor& input, const Tensor& shortcut) const {
    constexpr auto layout = torch::MemoryFormat::ChannelsLast;
    TORCH_CHECK(input.size(1) == weight_.size(1), "the input has the wrong number of channels");
    const Tensor source = input.contiguous(layout);
    const Tensor added = shortcut.defined() ? shortcut.contiguous(layout) : Tensor();
    Tensor output = torch::empty({input.size(0), weight_.size(2), input.size(2), input.size(3)}, {}, layout);

    // Few channels: as many tiles as stay in the cache. Many: enough to be worth reading the weights for.
    const std::int64_t most = weight_.size(1) < 256 ? 112 : 256;
    const std::int64_t tiles = input.size(0) * ((input.size(2) + 3) / 4) * ((input.size(3) + 3) / 4);
    const std::int64_t rounds = (tiles + most - 1) / most;
    const std::int64_t step = (tiles + rounds - 1) / rounds;
    const Tensor spreadOut = planesFor(step, weight_.size(1));
    const Tensor multiplied = planesFor(step, weight_.size(2));
    for (std::int64_t first = 0; first < tiles; first += step) {
        const Tensor planes = spreadOut.narrow(1, 0, std::min(step, tiles - first));
        Tensor products = multiplied.narrow(1, 0, planes.size(1));
        spreadTiles(source, first, planes);
        torch::bmm_out(products, planes, weight_);
        gatherTiles(products, first, bias_.const_data_ptr<float>(),
                    added.defined() ? added.const_data_ptr<float>() : nullptr,
                    relu_ ? 0 : std::numeric_limits<float>::lowest(), output);
    }
    return output;
}

} // namespace pantomo::ml
