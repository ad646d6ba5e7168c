#include "core/ml/inference/crop_classifier.h"

#include "core/base/message.h"
#include "core/formats/models/crop_set.h"
#include "core/imaging/network_crop.h"
#include "core/ml/data/pictures.h"

namespace pantomo::ml {

CropClassifier::CropClassifier(const ModelFile& model) : ConditionModel(model) {
    const VitShape shape = VitShape::fromJson(model.manifest.at("vit"));
    side_ = shape.side;
    for (const nlohmann::json& entry : model.manifest.at("networks")) {
        const VitClassifier network(shape, std::clamp(entry.at("outputs").get<int>(), 1, 4096));
        copyState(model.weights, stateOf(*network), model.path, std::to_string(networks_.size()) + '.');
        networks_.emplace_back(contextFromId(entry.at("crop").get<std::string>()), network);
    }
    for (const Output& output : outputs()) {
        const nlohmann::json& entry = model.manifest.at("conditions").at(output.channel);
        const auto [network, column] = sources_.emplace_back(entry.at("network"), entry.at("output"));
        if (network >= networks_.size() || column < 0 || column >= networks_[network].second->head->bias.size(0))
            throw Error("%1: the model's manifest is damaged: %2", model.path, output.reliability.condition);
    }
}

void CropClassifier::predict(const cv::Mat& pixels, const Box& picture, std::vector<Tooth>& teeth) {
    if (teeth.empty())
        return;
    const torch::InferenceMode inference;
    const NetworkCrops cutter(pixels, picture, side_);
    std::map<CropContext, Tensor> inputs;
    std::vector<Tensor> logits;
    for (auto& [context, network] : networks_) {
        if (!inputs.contains(context)) {
            std::vector<Tensor> crops;
            crops.reserve(teeth.size());
            for (const Tooth& tooth : teeth)
                crops.push_back(toTensor(cutter.around(tooth.mask.box(), context)));
            inputs[context] = vitInput(torch::stack(crops).unsqueeze(1));
        }
        logits.push_back(network(inputs[context]));
    }
    for (std::int64_t row = 0; row < std::ssize(teeth); ++row) {
        teeth[row].predictions.clear();
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            const auto [network, column] = sources_[index];
            teeth[row].predictions.push_back(outputs()[index].prediction(logits[network][row][column].item<double>()));
        }
    }
}

} // namespace pantomo::ml
