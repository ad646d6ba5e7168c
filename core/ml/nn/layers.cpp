#include "core/ml/nn/layers.h"

#include <ATen/Parallel.h>
#include <opencv2/core.hpp>
#include <torch/utils.h>

namespace pantomo::ml {

ConvUnitImpl::ConvUnitImpl(const ConvShape& shape) : shape_(shape) {
    const auto options = torch::nn::Conv2dOptions(shape.inputs, shape.outputs, shape.kernel)
                             .stride(shape.stride)
                             .dilation(shape.dilation)
                             .padding(shape.padding())
                             .bias(false);
    conv_ = register_module("conv", torch::nn::Conv2d(options));
    norm_ = register_module("norm", torch::nn::BatchNorm2d(shape.outputs));
}

Tensor ConvUnitImpl::forward(const Tensor& input, const Tensor& shortcut) {
    if (frozen_)
        return (*frozen_)(input, shortcut);
    Tensor output = norm_(conv_(input));
    if (shortcut.defined())
        output.add_(shortcut);
    return shape_.relu ? output.relu_() : output;
}

void ConvUnitImpl::freeze(Workload workload) {
    const torch::NoGradGuard noGradients;
    const Tensor scale = norm_->weight * (norm_->running_var + norm_->options.eps()).rsqrt();
    frozen_.emplace(shape_, conv_->weight * scale.view({-1, 1, 1, 1}), norm_->bias - norm_->running_mean * scale,
                    workload);
    conv_->weight.set_data(torch::empty(0));
}

ResidualBlockImpl::ResidualBlockImpl(int inputs, int outputs, int stride, int dilation) {
    first_ = register_module("conv1", ConvUnit(ConvShape{inputs, outputs, 3, stride, dilation}));
    second_ = register_module("conv2", ConvUnit(ConvShape{outputs, outputs, 3, 1, dilation}));
    if (stride != 1 || inputs != outputs)
        downsample_ = register_module("downsample", ConvUnit(ConvShape{inputs, outputs, 1, stride, 1, false}));
}

Tensor ResidualBlockImpl::forward(const Tensor& input) {
    return second_(first_(input), downsample_ ? downsample_(input) : input);
}

MergeBlockImpl::MergeBlockImpl(int coarse, int fine, int outputs) {
    reduce_ = register_module("reduce", ConvUnit(ConvShape{coarse, outputs, 1, 1, 1, false}));
    lateral_ = register_module("lateral", ConvUnit(ConvShape{fine, outputs, 1}));
    smooth_ = register_module("smooth", ConvUnit(ConvShape{outputs, outputs}));
}

Tensor MergeBlockImpl::forward(const Tensor& coarse, const Tensor& fine) {
    return smooth_(lateral_(fine, torch::upsample_nearest2d(reduce_(coarse), {fine.size(2), fine.size(3)})));
}

Tensor poolStem(const Tensor& map) {
    const auto channels = static_cast<int>(map.size(1));
    const std::int64_t rows = map.size(2) / 2;
    const auto columns = static_cast<int>(map.size(3) / 2);
    if (!c10::InferenceMode::is_enabled() || !map.is_cpu() || map.scalar_type() != torch::kFloat ||
        !map.is_contiguous(torch::MemoryFormat::ChannelsLast) || map.size(2) % 2 != 0 || map.size(3) % 2 != 0 ||
        columns < 2)
        return torch::max_pool2d(map, 3, 2, 1);
    Tensor pooled =
        torch::empty({map.size(0), channels, rows, columns}, map.options(), torch::MemoryFormat::ChannelsLast);
    auto* const source = map.data_ptr<float>();
    auto* const target = pooled.data_ptr<float>();
    at::parallel_for(0, map.size(0) * rows, 8, [&](std::int64_t begin, std::int64_t end) {
        // One matrix row holds the channels of an even pixel and of the odd pixel after it.
        const auto getInputRow = [&](std::int64_t row) {
            return cv::Mat(columns, 2 * channels, CV_32F, source + row * map.size(3) * channels);
        };
        cv::Mat vertical;
        for (std::int64_t row = begin; row < end; ++row) {
            cv::max(getInputRow(2 * row), getInputRow(2 * row + 1), vertical);
            if (row % rows != 0)
                cv::max(vertical, getInputRow(2 * row - 1), vertical);
            const cv::Mat odd = vertical.colRange(channels, 2 * channels);
            cv::Mat output(columns, channels, CV_32F, target + row * columns * channels);
            cv::max(vertical.colRange(0, channels), odd, output);
            cv::Mat afterFirst = output.rowRange(1, columns);
            cv::max(afterFirst, odd.rowRange(0, columns - 1), afterFirst);
        }
    });
    return pooled;
}

Tensor withCoordinates(const Tensor& map) {
    const Tensor cells = map.permute({0, 2, 3, 1});
    const std::vector<std::int64_t> plane = {map.size(0), map.size(2), map.size(3), 1};
    const Tensor across = torch::linspace(-1, 1, map.size(3), map.options()).view({1, 1, -1, 1}).expand(plane);
    const Tensor down = torch::linspace(-1, 1, map.size(2), map.options()).view({1, -1, 1, 1}).expand(plane);
    return torch::cat({cells, across, down}, 3).permute({0, 3, 1, 2});
}

void place(torch::nn::Module& network, torch::Device device) {
    network.to(device);
    for (const Tensor& weight : network.parameters())
        if (weight.dim() == 4)
            weight.set_data(weight.detach().clone(torch::MemoryFormat::ChannelsLast));
}

void freeze(torch::nn::Module& network, Workload workload) {
    network.eval();
    for (const auto& module : network.modules(false))
        if (auto* unit = module->as<ConvUnit>())
            unit->freeze(workload);
}

} // namespace pantomo::ml
