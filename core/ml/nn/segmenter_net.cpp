#include "core/ml/nn/segmenter_net.h"

#include "core/base/message.h"

namespace pantomo::ml {
namespace {

constexpr int cellChannels = 64;
constexpr int maskChannels = 14;
constexpr int hiddenChannels = 16;
/// The widths of the mask network's layers. Its input is the mask features and the offset from the centre.
constexpr std::array<int, 4> maskWidths = {maskChannels + 2, hiddenChannels, hiddenChannels, 1};

constexpr int maskWeightCount() {
    int count = 0;
    for (std::size_t layer = 1; layer < maskWidths.size(); ++layer)
        count += (maskWidths[layer - 1] + 1) * maskWidths[layer];
    return count;
}

/// The channels of each place, one place a row.
Tensor placesOf(const Tensor& map) {
    return map.permute({0, 2, 3, 1}).reshape({-1, map.size(1)}).to(torch::kFloat);
}

} // namespace

SegmenterNetImpl::SegmenterNetImpl(const std::vector<int>& trunkBlocks) {
    if (trunkBlocks.size() != 4)
        throw Error("the segmenter's trunk needs four stages");
    trunk_ = register_module("trunk", ResNet(trunkBlocks));
    enter_ = register_module("enter", ConvUnit(ConvShape{512 + 2, 160, 1}));
    context_ = register_module("context", ResidualBlock(160, 160, 1, 2));
    to16_ = register_module("to16", MergeBlock(160, 256, 128));
    alongArch_ = register_module("along_arch", ResidualBlock(128, 128, 1, 2));
    to8_ = register_module("to8", MergeBlock(128, 128, 96));
    to4_ = register_module("to4", MergeBlock(96, 64, cellChannels));
    to2_ = register_module("to2", MergeBlock(cellChannels, 64, 16));
    head_ = register_module("head", ConvUnit(ConvShape{cellChannels, cellChannels}));
    cells_ = register_module("cells", torch::nn::Conv2d(cellChannels, toothSlots + 1, 1));
    maskFeatures_ = register_module("mask_features", torch::nn::Conv2d(16, maskChannels, 1));
    controller_ = register_module("controller", torch::nn::Linear(cellChannels, maskWeightCount()));
    whole_ = register_module("whole", torch::nn::Linear(160, 2));
    cells_->bias.detach()[toothSlots].fill_(-4); // few cells are centres
    controller_->weight.detach().normal_(0, 0.01);
    controller_->bias.detach().normal_(0, 0.25);
}

SegmenterMaps SegmenterNetImpl::forward(const Tensor& images) {
    const std::vector<Tensor> maps = trunk_(images);
    const Tensor deep = context_(enter_(withCoordinates(maps[4])));
    const Tensor fine = to4_(to8_(alongArch_(to16_(deep, maps[3])), maps[2]), maps[1]);
    const Tensor features = head_(fine);
    const Tensor cells = cells_(features).to(torch::kFloat);
    const Tensor whole = whole_(deep.mean({2, 3})).to(torch::kFloat);
    return {cells.select(1, toothSlots),
            cells.narrow(1, 0, toothSlots),
            features,
            maskFeatures_(to2_(fine, maps[0])),
            whole.select(1, 0),
            whole.select(1, 1),
            maps};
}

MaskWindows SegmenterNetImpl::masksAt(const SegmenterMaps& maps, const Tensor& image, const Tensor& row,
                                      const Tensor& column) {
    const std::int64_t count = image.size(0);
    const std::int64_t height = maps.maskFeatures.size(2);
    const std::int64_t width = maps.maskFeatures.size(3);
    // Room for the longest canine and for a molar that lies on its side.
    const Tensor down = torch::arange(-height * 23 / 100, height * 23 / 100, image.options());
    const Tensor across = torch::arange(-width * 8 / 100, width * 8 / 100, image.options());
    MaskWindows windows{2 * row.unsqueeze(1) + 1 + down, 2 * column.unsqueeze(1) + 1 + across};
    const Tensor rows = windows.rows.clamp(0, height - 1);
    const Tensor columns = windows.columns.clamp(0, width - 1);

    const Tensor places = ((image.unsqueeze(1) * height + rows) * width).unsqueeze(2) + columns.unsqueeze(1);
    constexpr double offsetUnit = 8;
    const Tensor offsets = (torch::cartesian_prod({down, across}) + 0.5) / offsetUnit;
    Tensor values =
        torch::cat({placesOf(maps.maskFeatures).index_select(0, places.flatten()).view({count, -1, maskChannels}),
                    offsets.expand({count, -1, -1})},
                   2);

    const Tensor cell = (image * (height / 2) + row) * (width / 2) + column;
    const Tensor weights = controller_(placesOf(maps.cellFeatures).index_select(0, cell));
    std::int64_t used = 0;
    for (std::size_t layer = 1; layer < maskWidths.size(); ++layer) {
        const int inputs = maskWidths[layer - 1];
        const Tensor own = weights.narrow(1, used, (inputs + 1) * maskWidths[layer]).reshape({count, inputs + 1, -1});
        used += (inputs + 1) * maskWidths[layer];
        values =
            torch::baddbmm(own.narrow(1, inputs, 1), layer == 1 ? values : values.relu_(), own.narrow(1, 0, inputs));
    }
    const Tensor outside = (rows != windows.rows).unsqueeze(2) | (columns != windows.columns).unsqueeze(1);
    windows.logits = values.to(torch::kFloat).view(places.sizes()).masked_fill(outside, -20);
    return windows;
}

} // namespace pantomo::ml
