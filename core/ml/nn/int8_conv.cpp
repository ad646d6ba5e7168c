#include "core/ml/nn/int8_conv.h"

#include "core/ml/nn/operator_call.h"

#include <ATen/Parallel.h>
#include <opencv2/core.hpp>

namespace pantomo::ml {
namespace {

using torch::Tensor;

/// Processors without VNNI add two products in 16 bits, which larger weights would overflow.
constexpr int largestWeight = 63;

Tensor toBytes(const Tensor& values, double scale) {
    Tensor bytes = torch::empty_like(values, torch::kByte);
    auto* const source = values.data_ptr<float>();
    auto* const target = bytes.data_ptr<std::uint8_t>();
    at::parallel_for(0, values.numel(), 1 << 15, [&](std::int64_t begin, std::int64_t end) {
        const auto count = static_cast<int>(end - begin);
        cv::Mat(1, count, CV_32F, source + begin).convertTo(cv::Mat(1, count, CV_8U, target + begin), CV_8U, 1 / scale);
    });
    return bytes;
}

} // namespace

bool Int8Conv::isAvailable() {
    return at::hasMKLDNN() && cv::checkHardwareSupport(CV_CPU_AVX2);
}

Int8Conv::Int8Conv(const ConvShape& shape, const Tensor& weight, Tensor bias)
    : shape_(shape), scales_(weight.abs().amax({1, 2, 3}).clamp_min(1e-12) / largestWeight),
      weight_((weight / scales_.view({-1, 1, 1, 1})).round_().to(torch::kChar)), bias_(std::move(bias)) {}

Tensor Int8Conv::operator()(const Tensor& input, bool relu) {
    const auto stride = both(shape_.stride);
    const auto padding = both(shape_.padding());
    const auto dilation = both(shape_.dilation);
    if (!weight_.is_mkldnn())
        weight_ = callOperator("onednn::qconv_prepack", "",
                               {weight_, scales_, 1.0, 0, stride, padding, dilation, shape_.groups, input.sizes()});
    const Tensor values = input.contiguous(torch::MemoryFormat::ChannelsLast);
    const double scale = std::max(values.amax().item<double>(), 1e-12) / 255;
    return callOperator("onednn::qconv_pointwise", "",
                        {toBytes(values, scale), scale, 0, weight_, scales_, torch::zeros_like(scales_, torch::kLong),
                         bias_, stride, padding, dilation, shape_.groups, 1.0, 0, torch::kFloat, relu ? "relu" : "none",
                         c10::List<std::optional<at::Scalar>>(), c10::IValue()});
}

} // namespace pantomo::ml
