#include "core/ml/nn/imagenet_nets.h"

#include "core/ml/nn/resnet.h"

namespace pantomo::ml {
namespace {

using Step = Steps::value_type;
using std::to_string;
constexpr int classes = 1000;

Step chain(Steps steps) {
    return [steps = std::move(steps)](Tensor map) {
        for (const Step& step : steps)
            map = step(map);
        return map;
    };
}

/// The grey image in all three colours, scaled as the network's training images were.
Step colours(const std::vector<float>& means, const std::vector<float>& deviations) {
    return [mean = torch::tensor(means), deviation = torch::tensor(deviations)](const Tensor& greys) {
        return ((greys.permute({0, 2, 3, 1}) - mean) / deviation).permute({0, 3, 1, 2});
    };
}
Step imageNetColours() {
    return colours({0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F});
}
Step inceptionColours() {
    return colours({0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F});
}

Step maxPool(int kernel, int stride, int padding = 0, bool roundUp = false) {
    return [=](const Tensor& map) { return torch::max_pool2d(map, kernel, stride, padding, 1, roundUp); };
}
Tensor average(const Tensor& map) {
    return map.mean({2, 3});
}
Tensor relu(const Tensor& map) {
    return map.relu();
}

Step frozen(const ConvShape& shape, const Tensor& weight, const Tensor& bias) {
    return [conv = std::make_shared<FrozenConv>(shape, weight, bias, Workload::Batches)](const Tensor& map) {
        return (*conv)(map, {});
    };
}

Tensor kernels(const WeightSource& weights, const std::string& name, const ConvShape& shape) {
    return weights(name + ".weight", {shape.outputs, shape.inputs / shape.groups, shape.kernel, shape.kernel});
}

Step biased(const WeightSource& weights, const std::string& name, const ConvShape& shape) {
    return frozen(shape, kernels(weights, name, shape), weights(name + ".bias", {shape.outputs}));
}

Step normalised(const WeightSource& weights, const std::string& name, const std::string& norm, const ConvShape& shape,
                double epsilon = 1e-5) {
    const auto part = [&](const char* suffix) { return weights(norm + suffix, {shape.outputs}); };
    const Tensor scale = part(".weight") * (part(".running_var") + epsilon).rsqrt();
    return frozen(shape, kernels(weights, name, shape) * scale.view({-1, 1, 1, 1}),
                  part(".bias") - part(".running_mean") * scale);
}

Step dense(const WeightSource& weights, const std::string& name, int inputs, int outputs) {
    return [weight = weights(name + ".weight", {outputs, inputs}), bias = weights(name + ".bias", {outputs})](
               const Tensor& input) { return weight.mm(input.flatten(1).t()).t() + bias; };
}

/// fc6, fc7 and fc8, each before its ReLU. `first` is fc6's place in torchvision's classifier.
Steps withDenseLayers(Steps steps, const WeightSource& weights, int first, int inputs) {
    constexpr int hidden = 4096;
    steps.push_back(dense(weights, "classifier." + to_string(first), inputs, hidden));
    steps.push_back(chain({relu, dense(weights, "classifier." + to_string(first + 3), hidden, hidden)}));
    steps.push_back(chain({relu, dense(weights, "classifier.6", hidden, classes)}));
    return steps;
}

Steps alexNet(const WeightSource& weights) {
    const Step pool = maxPool(3, 2);
    const ConvShape first{.inputs = 3, .outputs = 64, .kernel = 11, .stride = 4, .border = 2};
    return withDenseLayers({chain({imageNetColours(), biased(weights, "features.0", first), pool}),
                            chain({biased(weights, "features.3", {64, 192, 5}), pool}),
                            chain({biased(weights, "features.6", {192, 384}), biased(weights, "features.8", {384, 256}),
                                   biased(weights, "features.10", {256, 256}), pool})},
                           weights, 1, 256 * 6 * 6);
}

Steps vgg(const WeightSource& weights, int deepConvolutions) {
    Steps steps;
    int channels = 3;
    int place = 0;
    for (const int outputs : {64, 128, 256, 512, 512}) {
        Steps block(steps.empty() ? 1 : 0, imageNetColours());
        for (int index = 0; index < (outputs < 256 ? 2 : deepConvolutions); ++index, place += 2)
            block.push_back(
                biased(weights, "features." + to_string(place), {std::exchange(channels, outputs), outputs}));
        block.push_back(maxPool(2, 2));
        ++place;
        steps.push_back(chain(block));
    }
    return withDenseLayers(steps, weights, 0, 512 * 7 * 7);
}

Steps googLeNet(const WeightSource& weights) {
    const auto unit = [&](const std::string& name, const ConvShape& shape) {
        return normalised(weights, name + ".conv", name + ".bn", shape, 1e-3);
    };
    // The widths are those of the GoogLeNet paper's Table 1. torchvision's third branch is 3 x 3, not 5 x 5.
    const auto inception = [&](const std::string& id, int inputs, std::array<int, 6> widths) -> Step {
        const std::string name = "inception" + id + ".branch";
        const Steps branches = {
            unit(name + "1", {inputs, widths[0], 1}),
            chain({unit(name + "2.0", {inputs, widths[1], 1}), unit(name + "2.1", {widths[1], widths[2]})}),
            chain({unit(name + "3.0", {inputs, widths[3], 1}), unit(name + "3.1", {widths[3], widths[4]})}),
            chain({maxPool(3, 1, 1), unit(name + "4.1", {inputs, widths[5], 1})})};
        return [branches](const Tensor& map) {
            return torch::cat({branches[0](map), branches[1](map), branches[2](map), branches[3](map)}, 1);
        };
    };
    const Step pool = maxPool(3, 2, 0, true);
    return {chain({inceptionColours(), unit("conv1", {3, 64, 7, 2}), pool, unit("conv2", {64, 64, 1}),
                   unit("conv3", {64, 192}), pool, inception("3a", 192, {64, 96, 128, 16, 32, 32}),
                   inception("3b", 256, {128, 128, 192, 32, 96, 64}), pool}),
            chain({inception("4a", 480, {192, 96, 208, 16, 48, 64}), inception("4b", 512, {160, 112, 224, 24, 64, 64}),
                   inception("4c", 512, {128, 128, 256, 24, 64, 64}), inception("4d", 512, {112, 144, 288, 32, 64, 64}),
                   inception("4e", 528, {256, 160, 320, 32, 128, 128}), maxPool(2, 2, 0, true)}),
            chain({inception("5a", 832, {256, 160, 320, 32, 128, 128}),
                   inception("5b", 832, {384, 192, 384, 48, 128, 128}), average}),
            dense(weights, "fc", 1024, classes)};
}

Steps resNet(const WeightSource& weights, const std::vector<int>& blocks, ResNetImpl::Block block) {
    const auto network = std::make_shared<ResNetImpl>(blocks, block, 3);
    network->load(weights);
    freeze(*network, Workload::Batches);
    const auto step = [&](std::size_t index) -> Step {
        return [network, index](const Tensor& map) { return network->step(index, map); };
    };
    return {chain({imageNetColours(), step(0), step(1)}), step(2), step(3), chain({step(4), average}),
            dense(weights, "fc", block == ResNetImpl::Block::Basic ? 512 : 2048, classes)};
}

Step separable(const WeightSource& weights, const std::string& name, const std::string& norm, int inputs, int outputs,
               bool activated) {
    const ConvShape depthwise{.inputs = inputs, .outputs = inputs, .relu = false, .groups = inputs};
    return chain({frozen(depthwise, kernels(weights, name + ".conv1", depthwise), torch::zeros(inputs)),
                  normalised(weights, name + ".pointwise", norm, {inputs, outputs, 1, 1, 1, activated})});
}

/// `widths` are the channels before, between and after its separable convolutions. One that widens also halves the map.
Step xceptionBlock(const WeightSource& weights, int number, const std::vector<int>& widths) {
    const std::string name = "block" + to_string(number);
    Steps path(number == 1 ? 0 : 1, relu);
    for (std::size_t index = 1, place = path.size(); index < widths.size(); ++index, place += 3)
        path.push_back(separable(weights, name + ".rep." + to_string(place), name + ".rep." + to_string(place + 1),
                                 widths[index - 1], widths[index], index + 1 < widths.size()));
    Step skip = chain({});
    if (widths.front() != widths.back()) {
        path.push_back(maxPool(3, 2, 1));
        skip = normalised(weights, name + ".skip", name + ".skipbn", {widths.front(), widths.back(), 1, 2, 1, false});
    }
    return [main = chain(path), skip](const Tensor& map) -> Tensor { return main(map).add_(skip(map)); };
}

Steps xception(const WeightSource& weights) {
    Steps middle;
    for (int number = 4; number <= 11; ++number)
        middle.push_back(xceptionBlock(weights, number, {728, 728, 728, 728}));
    return {chain({inceptionColours(),
                   normalised(weights, "conv1", "bn1", {.inputs = 3, .outputs = 32, .stride = 2, .border = 0}),
                   normalised(weights, "conv2", "bn2", {.inputs = 32, .outputs = 64, .border = 0}),
                   xceptionBlock(weights, 1, {64, 128, 128}), xceptionBlock(weights, 2, {128, 256, 256}),
                   xceptionBlock(weights, 3, {256, 728, 728})}),
            chain(middle),
            chain({xceptionBlock(weights, 12, {728, 728, 1024}), separable(weights, "conv3", "bn3", 1024, 1536, true),
                   separable(weights, "conv4", "bn4", 1536, 2048, true), average}),
            dense(weights, "fc", 2048, classes)};
}

} // namespace

Steps imageNetSteps(std::string_view id, const WeightSource& weights) {
    if (id == "alexnet")
        return alexNet(weights);
    if (id == "googlenet")
        return googLeNet(weights);
    if (id == "vgg16" || id == "vgg19")
        return vgg(weights, id == "vgg16" ? 3 : 4);
    if (id == "resnet18")
        return resNet(weights, {2, 2, 2, 2}, ResNetImpl::Block::Basic);
    if (id == "resnet50" || id == "resnet101")
        return resNet(weights, {3, 4, id == "resnet50" ? 6 : 23, 3}, ResNetImpl::Block::Bottleneck);
    if (id == "xception")
        return xception(weights);
    throw Error("there is no network '%1'", id);
}

} // namespace pantomo::ml
