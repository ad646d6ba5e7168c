#pragma once

#include <nlohmann/json_fwd.hpp>
#include <torch/nn/module.h>
#include <torch/nn/modules/linear.h>
#include <torch/nn/modules/normalization.h>

namespace pantomo::ml {

using torch::Tensor;

/// The defaults are ViT-tiny's.
struct VitShape {
    int side = 224; ///< of the square input, in pixels
    int patch = 16;
    int width = 192;
    int depth = 12;
    int heads = 3;
    double epsilon = 1e-6; ///< of the layer normalisations

    int grid() const { return side / patch; }
    int patches() const { return grid() * grid(); }
    /// Operations for one pass over so many tokens, roughly.
    double cost(int tokens) const { return 24.0 * width * width * depth * tokens; }

    nlohmann::json toJson() const;
    /// Throws Error unless such a network can be built.
    static VitShape fromJson(const nlohmann::json& values);
};

/// Pre-norm transformer blocks and a last normalisation, over [image, token, width].
class TransformerImpl : public torch::nn::Module {
public:
    explicit TransformerImpl(const VitShape& shape);

    /// Gives `count` tokens from `first` on. The last block does no work for the others.
    Tensor forward(Tensor tokens, std::int64_t first, std::int64_t count);

private:
    struct Block;

    std::vector<std::shared_ptr<Block>> blocks_;
    torch::nn::LayerNorm norm_{nullptr};
};
TORCH_MODULE(Transformer);

/// A vision transformer for grey images of [image, 1, side, side].
class VitImpl : public torch::nn::Module {
public:
    explicit VitImpl(const VitShape& shape);

    /// The class token: [image, width].
    Tensor forward(const Tensor& images);
    /// The class token, then the patches that `visible` ([image, count]) lists. The others are not seen.
    Tensor encodeVisible(const Tensor& images, const Tensor& visible);

    const VitShape& shape() const { return shape_; }

private:
    Tensor withClassToken(const Tensor& tokens) const;

    VitShape shape_;
    torch::nn::Linear embedding_{nullptr};
    Tensor classToken_;
    Tensor positions_;
    Transformer transformer_{nullptr};
};
TORCH_MODULE(Vit);

/// A logit for each of its conditions: [image, condition].
class VitClassifierImpl : public torch::nn::Module {
public:
    VitClassifierImpl(const VitShape& shape, int conditions);
    Tensor forward(const Tensor& images) { return head(encoder(images)); }

    Vit encoder{nullptr};
    torch::nn::Linear head{nullptr};
};
TORCH_MODULE(VitClassifier);

/// He and others' masked autoencoder: it sees some patches, and a light decoder draws the rest.
class MaskedAutoencoderImpl : public torch::nn::Module {
public:
    /// Of `decoder`, only the width, depth and heads count. `masked` is the share of patches that is hidden.
    MaskedAutoencoderImpl(const VitShape& shape, VitShape decoder, double masked);

    /// `order` is [image, patch], a permutation of the patches with the visible ones first. Gives each image's mean
    /// squared error over its hidden pixels.
    Tensor errors(const Tensor& images, const Tensor& order);
    /// The images with their hidden patches set to `blank`, and with those drawn by the decoder.
    std::pair<Tensor, Tensor> reconstruct(const Tensor& images, const Tensor& order, double blank);

    Vit encoder{nullptr};

private:
    Tensor drawHidden(const Tensor& images, const Tensor& order);

    int visible_;
    torch::nn::Linear narrowing_{nullptr};
    Tensor maskToken_;
    Tensor positions_;
    Transformer decoder_{nullptr};
    torch::nn::Linear pixels_{nullptr};
};
TORCH_MODULE(MaskedAutoencoder);

/// Grey levels from 0 to 255 as these networks take them: about ImageNet's mean and spread.
inline Tensor vitInput(const Tensor& levels) {
    return (levels.to(torch::kFloat) - 114.75) / 57.375;
}
inline Tensor vitLevels(const Tensor& input) {
    return (input * 57.375 + 114.75).round().clamp(0, 255).to(torch::kByte);
}

} // namespace pantomo::ml
