#include "core/ml/nn/encoder_file.h"

#include "core/base/message.h"
#include "core/formats/models/model_manifest.h"
#include "core/ml/io/model_file.h"

#include <regex>

namespace pantomo::ml {
namespace {

/// Pantomo's, transformers' and timm's names of an encoder's tensors, as Vit has them.
std::string ownName(std::string name) {
    static const std::vector<std::pair<std::regex, const char*>> renamings = {
        {std::regex(R"(^vit\.)"), ""},
        {std::regex(R"(^encoder\.layer\.)"), "blocks."},
        {std::regex(R"(^(0\.)?encoder\.)"), ""},
        {std::regex(R"(^(embeddings\.)?cls_token)"), "class_token"},
        {std::regex(R"(^embeddings\.position_embeddings|^pos_embed)"), "positions"},
        {std::regex(R"(^embeddings\.patch_embeddings\.projection|^patch_embed\.proj)"), "embedding"},
        {std::regex(R"(^(layer)?norm\.)"), "blocks.norm."},
        {std::regex("layernorm_before"), "norm1"},
        {std::regex("layernorm_after"), "norm2"},
        {std::regex(R"(attention\.output\.dense|attn\.proj)"), "mix"},
        {std::regex(R"(attention\.attention\.|attn\.)"), ""},
        {std::regex(R"(intermediate\.dense|mlp\.fc1)"), "widen"},
        {std::regex(R"(output\.dense|mlp\.fc2)"), "narrow"},
    };
    for (const auto& [theirs, ours] : renamings)
        name = std::regex_replace(name, theirs, ours);
    return name;
}

Tensor resampled(const Tensor& positions, int grid) {
    const std::int64_t theirs = std::llround(std::sqrt(positions.size(0) - 1));
    if (theirs == grid || theirs * theirs + 1 != positions.size(0))
        return positions;
    const Tensor planes = positions.slice(0, 1).t().reshape({1, -1, theirs, theirs});
    return torch::cat(
        {positions.slice(0, 0, 1), torch::_upsample_bicubic2d_aa(planes, {grid, grid}, false)[0].flatten(1).t()});
}

} // namespace

void loadEncoderWeights(Vit& encoder, const Path& weights) {
    TensorMap own;
    for (const auto& [theirs, stored] : readTensors(weights).tensors) {
        const std::string name = theirs == "positions" ? std::string() : ownName(theirs); // those are a decoder's
        const Tensor tensor = stored.to(torch::kFloat);
        if (const auto at = name.find("qkv"); at != std::string::npos && tensor.dim() > 0) {
            const std::vector<Tensor> parts = tensor.tensor_split(3);
            for (std::size_t part = 0; part < parts.size(); ++part)
                own[std::string(name).replace(at, 3, std::array{"query", "key", "value"}[part])] = parts[part];
        } else if (name == "embedding.weight" && tensor.dim() == 4) {
            own[name] = tensor.sum(1).flatten(1);
        } else if (name == "positions" && tensor.dim() >= 2) {
            own[name] = resampled(tensor.flatten(0, -2), encoder->shape().grid());
        } else {
            own[name] = name == "class_token" ? tensor.flatten() : tensor;
        }
    }
    copyState(own, stateOf(*encoder), weights);
}

Vit readEncoder(const Path& model) {
    const ModelManifest manifest = loadManifest(model);
    if (manifest.architecture != ModelArchitecture::VisionTransformer)
        throw Error("%1: this model has no vision transformer", model);
    Vit encoder(VitShape::fromJson(manifest.fields.at("vit")));
    loadEncoderWeights(encoder, model);
    return encoder;
}

} // namespace pantomo::ml
