#include "tests/support/ml/tensor_checks.h"

#include "core/ml/inference/crop_classifier.h"
#include "core/ml/nn/encoder_file.h"
#include "core/ml/training/crops/stages.h"

namespace pantomo::test {
namespace {

using ml::Tensor;

constexpr ml::VitShape smallShape{16, 4, 8, 2, 2};

double gap(const Tensor& first, const Tensor& second) {
    return (first - second).abs().nan_to_num(1e9).max().item<double>();
}

} // namespace

double vitDifference(const Path& weights, const std::string& size, const Path& data) {
    ml::Vit network(size == "base" ? ml::VitShape{.width = 768, .heads = 12, .epsilon = 1e-12} : ml::VitShape());
    ml::loadEncoderWeights(network, weights);
    const Tensor column = torch::arange(224, torch::kFloat);
    const Tensor row = column.unsqueeze(1);
    const Tensor image = (row * 7 + column * 3 + row * column).remainder(101) / 50 - 1;
    return gap(network(image.view({1, 1, 224, 224})), ml::readTensors(data / "vit-outputs.safetensors").tensors[size]);
}

double autoencoderDifference(const Path& data) {
    const ml::TensorMap expected = ml::readTensors(data / "autoencoder.safetensors").tensors;
    ml::MaskedAutoencoder network(smallShape, ml::VitShape{.width = 4, .depth = 2, .heads = 2}, 0.75);
    ml::copyState(expected, ml::stateOf(*network), data);
    const Tensor loss = network->errors(expected.at("images"), expected.at("order")).mean();
    loss.backward();
    double largest = gap(loss, expected.at("loss"));
    for (const auto& item : network->named_parameters())
        largest = std::max(largest, gap(item.value().grad(), expected.at("gradient." + item.key())));
    return largest;
}

double classifierDifference(const Path& data) {
    const auto load = [](const Path& file) {
        ml::VitClassifier network(smallShape, 4);
        ml::loadEncoderWeights(network->encoder, file);
        ml::copyState(ml::readTensors(file).tensors, ml::stateOf(*network->head), file, "head.");
        return network;
    };
    ml::VitClassifier network = load(data / "classifier.safetensors");
    const ml::TensorMap expected = ml::readTensors(data / "classifier.safetensors").tensors;
    const ml::TensorMap gradients = ml::stateOf(*load(data / "classifier-gradients.safetensors"));
    const ml::Losses losses = ml::conditionLosses(network(expected.at("images")), expected.at("answers"), 0.5);
    const Tensor loss = losses.at("bce") + losses.at("mcc");
    loss.backward();
    double largest = gap(loss, expected.at("loss"));
    for (const auto& item : network->named_parameters())
        largest = std::max(largest, gap(item.value().grad(), gradients.at(item.key())));
    return largest;
}

double weightDifference(const Path& first, const Path& second) {
    const ml::TensorMap others = ml::readTensors(second).tensors;
    double largest = 0;
    for (const auto& [name, tensor] : ml::readTensors(first).tensors)
        if (!name.ends_with("key.bias"))
            largest = std::max(largest, gap(tensor, others.at(name)));
    return largest;
}

double probabilityOnPattern(const Path& model) {
    cv::Mat pixels(400, 800, CV_8U, cv::Scalar(60));
    pixels(cv::Rect(380, 170, 300, 200)) = 200;
    std::vector<Tooth> teeth = {{38, Mask({390, 190, 10, 10}, std::vector<std::uint8_t>(100, 1))}};
    ml::CropClassifier(ml::readModel(model, ModelKind::Classifier))
        .predict(pixels, {0, 0, pixels.cols, pixels.rows}, teeth);
    return teeth[0].predictions.at(0).probability;
}

} // namespace pantomo::test
