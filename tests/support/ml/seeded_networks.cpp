#include "tests/support/ml/seeded_networks.h"

#include "core/ml/inference/caries/feature_network.h"
#include "core/ml/io/model_file.h"
#include "core/ml/nn/vit.h"

#include <zlib.h>

namespace pantomo::test {
namespace {

torch::Tensor seeded(const std::string& name, torch::IntArrayRef shape) {
    at::manual_seed(crc32_z(0, reinterpret_cast<const Bytef*>(name.data()), name.size()));
    torch::Tensor values = torch::rand(shape);
    if (shape.size() > 1)
        return values.sub_(0.5).mul_(std::sqrt(24.0 / static_cast<double>(values[0].numel())));
    if (name.ends_with("running_var"))
        return values + 0.5;
    return name.ends_with("weight") ? values * 0.5 + 0.3 : (values - 0.5) * 0.2;
}

} // namespace

cv::Mat featuresOf(const std::string& network, const std::vector<cv::Mat>& images) {
    const caries::NetworkChoice choice = caries::parseNetwork(network);
    if (choice.weights.empty())
        return caries::FeatureNetwork(choice, seeded).features(images);
    const Path file = toPath(choice.weights);
    return caries::FeatureNetwork(choice, file, ml::readTensors(file).tensors).features(images);
}

void writeTinyAutoencoder(const std::string& file) {
    const ml::VitShape shape{.side = 64, .width = 16, .depth = 1, .heads = 2};
    ml::writeModel(toPath(file), ModelKind::Autoencoder, {{"vit", shape.toJson()}},
                   ml::compact(ml::stateOf(*ml::MaskedAutoencoder(shape, shape, 0.75))));
}

} // namespace pantomo::test
