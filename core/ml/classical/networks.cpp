#include "core/ml/classical/networks.h"

#include "core/base/files.h"
#include "core/base/ids.h"

namespace pantomo::caries {

const std::vector<Network>& networks() {
    static const std::vector<std::string> vgg = {"pool1", "pool2", "pool3", "pool4", "pool5", "fc6", "fc7", "fc8"};
    const auto resNet = [](const char* pool) {
        return std::vector<std::string>{"layer1", "layer2", "layer3", pool, "fc1000"};
    };
    static const std::vector<Network> list = {
        {"alexnet", "AlexNet", 227, "", 244, {"pool1", "pool2", "pool5", "fc6", "fc7", "fc8"}, "fc8"},
        {"googlenet", "GoogLeNet", 224, "", 27, {"pool3", "pool4", "pool5-7x7_s1", "loss3-classifier"}, "pool5-7x7_s1"},
        {"vgg16", "VGG16", 224, "timm/vgg16.tv_in1k", 553, vgg, "fc8"},
        {"vgg19", "VGG19", 224, "timm/vgg19.tv_in1k", 575, vgg, "fc8"},
        {"resnet18", "ResNet-18", 224, "timm/resnet18.tv_in1k", 47, resNet("pool5"), "pool5"},
        {"resnet50", "ResNet-50", 224, "timm/resnet50.tv_in1k", 102, resNet("avg_pool"), "avg_pool"},
        {"resnet101", "ResNet-101", 224, "timm/resnet101.tv_in1k", 179, resNet("pool5"), "pool5"},
        {"xception",
         "Xception",
         299,
         "timm/legacy_xception.tf_in1k",
         92,
         {"block3", "block11", "avg_pool", "predictions"},
         "avg_pool"},
        {ownEncoder, "Pantomo", 128, "", 0, {"layer1", "layer2", "layer3", "last"}, "last"},
    };
    return list;
}

const Network& network(std::string_view id) {
    std::vector<std::string> ids;
    ids.reserve(networks().size());
    for (const Network& one : networks())
        ids.push_back(one.id);
    return networks()[fromId<std::size_t>(id, ids)];
}

NetworkChoice parseNetwork(const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::string name = text.substr(0, equals);
    const std::size_t colon = name.find(':');
    const Network& chosen = network(name.substr(0, colon));
    NetworkChoice choice{chosen.id, colon == std::string::npos ? chosen.usualLayer : name.substr(colon + 1),
                         equals == std::string::npos ? "" : text.substr(equals + 1)};
    layerIndex(choice);
    return choice;
}

std::size_t layerIndex(const NetworkChoice& choice) {
    return fromId<std::size_t>(choice.layer, network(choice.id).layers);
}

std::string describe(const NetworkChoice& choice) {
    const Network& chosen = network(choice.id);
    std::string text = chosen.title;
    if (choice.layer != chosen.usualLayer)
        text += ' ' + choice.layer;
    if (!choice.weights.empty() && choice.weights != chosen.hubName)
        text += " (" + toUtf8((toPath(choice.weights) / "").parent_path().filename()) + ')';
    return text;
}

} // namespace pantomo::caries
