#include "core/ml/nn/frozen_conv.h"

#include "core/ml/nn/operator_call.h"

namespace pantomo::ml {
namespace {

using torch::Tensor;

Tensor finished(const Tensor& output, const Tensor& shortcut, bool relu) {
    if (shortcut.defined())
        output.add_(shortcut);
    return relu ? output.relu_() : output;
}

bool suitsWinograd(const ConvShape& shape) {
    return shape.kernel == 3 && shape.stride == 1 && shape.dilation == 1 && shape.groups == 1 && shape.padding() == 1 &&
           shape.inputs % WinogradConv::lanes == 0 && shape.outputs % WinogradConv::lanes == 0;
}

} // namespace

FrozenConv::FrozenConv(const ConvShape& shape, const Tensor& weight, Tensor bias, Workload workload)
    : shape_(shape), bias_(std::move(bias)) {
    if (workload == Workload::Batches && suitsWinograd(shape))
        winograd_.emplace(weight, bias_, shape.relu);
    else if (workload == Workload::OneImage && shape.kernel == 3 && Int8Conv::isAvailable())
        int8_.emplace(shape, weight, bias_);
    else
        weight_ = weight.contiguous(torch::MemoryFormat::ChannelsLast);
}

Tensor FrozenConv::operator()(const Tensor& input, const Tensor& shortcut) {
    if (winograd_)
        return (*winograd_)(input, shortcut);
    if (int8_)
        return shortcut.defined() ? finished((*int8_)(input, false), shortcut, shape_.relu)
                                  : (*int8_)(input, shape_.relu);
    if (!at::hasMKLDNN())
        return finished(
            torch::conv2d(input, weight_, bias_, shape_.stride, shape_.padding(), shape_.dilation, shape_.groups),
            shortcut, shape_.relu);
    const auto padding = both(shape_.padding());
    const auto stride = both(shape_.stride);
    const auto dilation = both(shape_.dilation);
    if (!weight_.is_mkldnn())
        weight_ = callOperator("mkldnn::_reorder_convolution_weight", "",
                               {weight_, padding, stride, dilation, shape_.groups, input.sizes()});
    const char* activation = shape_.relu ? "relu" : "none";
    const c10::List<std::optional<at::Scalar>> noScalars;
    const c10::IValue none;
    if (!shortcut.defined())
        return callOperator(
            "mkldnn::_convolution_pointwise", "",
            {input, weight_, bias_, padding, stride, dilation, shape_.groups, activation, noScalars, none});
    return callOperator("mkldnn::_convolution_pointwise", "binary",
                        {input, shortcut, weight_, bias_, padding, stride, dilation, shape_.groups, "add", none,
                         activation, noScalars, none});
}

} // namespace pantomo::ml
