#include "core/ml/nn/vit.h"

#include "core/base/message.h"

#include <nlohmann/json.hpp>
#include <torch/nn/init.h>

namespace pantomo::ml {
namespace {

torch::nn::Linear linear(int inputs, int outputs) {
    torch::nn::Linear layer(inputs, outputs);
    torch::nn::init::xavier_uniform_(layer->weight);
    torch::nn::init::zeros_(layer->bias);
    return layer;
}

torch::nn::LayerNorm normalisation(const VitShape& shape) {
    return torch::nn::LayerNorm(torch::nn::LayerNormOptions({shape.width}).eps(shape.epsilon));
}

/// Sines and cosines of each patch's column and row, after zeros for the class token: [1 + patch, width].
Tensor wavePositions(const VitShape& shape) {
    const int waves = shape.width / 4;
    const Tensor angles = torch::outer(torch::arange(shape.grid(), torch::kFloat),
                                       torch::pow(1e4, -torch::arange(waves, torch::kFloat) / waves));
    const Tensor axis = torch::cat({angles.sin(), angles.cos()}, 1);
    return torch::cat({torch::zeros({1, shape.width}),
                       torch::cat({axis.repeat({shape.grid(), 1}), axis.repeat_interleave(shape.grid(), 0)}, 1)});
}

/// [image, patch, pixel], both row by row.
Tensor patchesOf(const Tensor& images, const VitShape& shape) {
    return images.reshape({-1, shape.grid(), shape.patch, shape.grid(), shape.patch})
        .transpose(2, 3)
        .reshape({-1, shape.patches(), shape.patch * shape.patch});
}

Tensor imagesOf(const Tensor& patches, const VitShape& shape) {
    return patches.view({-1, shape.grid(), shape.grid(), shape.patch, shape.patch})
        .transpose(2, 3)
        .reshape({-1, 1, shape.side, shape.side});
}

/// The rows of each image's [row, column] that its `indices` list.
Tensor rowsOf(const Tensor& tensor, const Tensor& indices) {
    return tensor.gather(1, indices.unsqueeze(2).expand({-1, -1, tensor.size(2)}));
}

/// Looks up [image, count] patches. The gradient of gather adds up in a fixed order, which that of indexing does not.
Tensor positionsOf(const Tensor& positions, const Tensor& patches) {
    return rowsOf(positions.expand({patches.size(0), -1, -1}), patches + 1);
}

} // namespace

nlohmann::json VitShape::toJson() const {
    return {{"side", side},   {"patch", patch}, {"width", width},
            {"depth", depth}, {"heads", heads}, {"epsilon", epsilon}};
}

VitShape VitShape::fromJson(const nlohmann::json& values) {
    const VitShape shape{values.at("side"),  values.at("patch"), values.at("width"),
                         values.at("depth"), values.at("heads"), values.at("epsilon")};
    if (shape.patch < 4 || shape.side < 2 * shape.patch || shape.side > 512 || shape.side % shape.patch != 0)
        throw Error("'side' must be a multiple of 'patch' and at most 512, and 'patch' at least 4");
    if (shape.heads < 1 || shape.width < 4 || shape.width > 1280 || shape.width % 4 != 0 ||
        shape.width % shape.heads != 0)
        throw Error("'width' must be at most 1280, and divide by 4 and by 'heads'");
    if (shape.depth < 1 || shape.depth > 32 || shape.epsilon <= 0)
        throw Error("'depth' must be from 1 to 32, and 'epsilon' above 0");
    return shape;
}

struct TransformerImpl::Block : torch::nn::Module {
    explicit Block(const VitShape& shape)
        : heads(shape.heads), norm1(register_module("norm1", normalisation(shape))),
          norm2(register_module("norm2", normalisation(shape))),
          query(register_module("query", linear(shape.width, shape.width))),
          key(register_module("key", linear(shape.width, shape.width))),
          value(register_module("value", linear(shape.width, shape.width))),
          mix(register_module("mix", linear(shape.width, shape.width))),
          widen(register_module("widen", linear(shape.width, 4 * shape.width))),
          narrow(register_module("narrow", linear(4 * shape.width, shape.width))) {}

    Tensor forward(const Tensor& tokens, std::int64_t first, std::int64_t count) {
        const auto wanted = [&](const Tensor& all) { return count == all.size(1) ? all : all.narrow(1, first, count); };
        const auto byHead = [&](const Tensor& joined) { return joined.unflatten(2, {heads, -1}).transpose(1, 2); };
        const Tensor normal = norm1(tokens);
        const Tensor attended = torch::scaled_dot_product_attention(byHead(query(wanted(normal).contiguous())),
                                                                    byHead(key(normal)), byHead(value(normal)));
        const Tensor mixed = wanted(tokens) + mix(attended.transpose(1, 2).flatten(2));
        return mixed + narrow(torch::gelu(widen(norm2(mixed))));
    }

    int heads;
    torch::nn::LayerNorm norm1, norm2;
    torch::nn::Linear query, key, value, mix, widen, narrow;
};

TransformerImpl::TransformerImpl(const VitShape& shape) : norm_(register_module("norm", normalisation(shape))) {
    for (int index = 0; index < shape.depth; ++index)
        blocks_.push_back(register_module(std::to_string(index), std::make_shared<Block>(shape)));
}

Tensor TransformerImpl::forward(Tensor tokens, std::int64_t first, std::int64_t count) {
    for (std::size_t index = 0; index + 1 < blocks_.size(); ++index)
        tokens = blocks_[index]->forward(tokens, 0, tokens.size(1));
    return norm_(blocks_.back()->forward(tokens, first, count));
}

VitImpl::VitImpl(const VitShape& shape)
    : shape_(shape), embedding_(register_module("embedding", linear(shape.patch * shape.patch, shape.width))),
      classToken_(register_parameter("class_token", 0.02 * torch::randn({shape.width}))),
      positions_(register_parameter("positions", wavePositions(shape))),
      transformer_(register_module("blocks", Transformer(shape))) {}

Tensor VitImpl::withClassToken(const Tensor& tokens) const {
    return torch::cat({(classToken_ + positions_[0]).expand({tokens.size(0), 1, -1}), tokens}, 1);
}

Tensor VitImpl::forward(const Tensor& images) {
    const Tensor tokens = embedding_(patchesOf(images, shape_)) + positions_.slice(0, 1);
    return transformer_(withClassToken(tokens), 0, 1).squeeze(1);
}

Tensor VitImpl::encodeVisible(const Tensor& images, const Tensor& visible) {
    const Tensor tokens = embedding_(rowsOf(patchesOf(images, shape_), visible)) + positionsOf(positions_, visible);
    return transformer_(withClassToken(tokens), 0, visible.size(1) + 1);
}

VitClassifierImpl::VitClassifierImpl(const VitShape& shape, int conditions)
    : encoder(register_module("encoder", Vit(shape))), head(register_module("head", linear(shape.width, conditions))) {
    torch::nn::init::normal_(head->weight, 0, 0.002);
}

MaskedAutoencoderImpl::MaskedAutoencoderImpl(const VitShape& shape, VitShape decoder, double masked)
    : encoder(register_module("encoder", Vit(shape))),
      visible_(std::clamp(static_cast<int>(shape.patches() * (1 - masked)), 1, shape.patches() - 1)) {
    decoder = {shape.side, shape.patch, decoder.width, decoder.depth, decoder.heads, shape.epsilon};
    narrowing_ = register_module("narrowing", linear(shape.width, decoder.width));
    maskToken_ = register_parameter("mask_token", 0.02 * torch::randn({decoder.width}));
    positions_ = register_buffer("positions", wavePositions(decoder));
    decoder_ = register_module("decoder", Transformer(decoder));
    pixels_ = register_module("pixels", linear(decoder.width, shape.patch * shape.patch));
}

// Attention does not care for the order of its tokens, so they stay shuffled and only their positions follow.
Tensor MaskedAutoencoderImpl::drawHidden(const Tensor& images, const Tensor& order) {
    const std::int64_t hidden = order.size(1) - visible_;
    const Tensor seen = narrowing_(encoder->encodeVisible(images, order.slice(1, 0, visible_)));
    const Tensor tokens = torch::cat({seen, maskToken_.expand({order.size(0), hidden, -1})}, 1) +
                          positionsOf(positions_, torch::constant_pad_nd(order, {1, 0}, -1));
    return pixels_(decoder_(tokens, visible_ + 1, hidden)).to(torch::kFloat);
}

Tensor MaskedAutoencoderImpl::errors(const Tensor& images, const Tensor& order) {
    const Tensor truth = rowsOf(patchesOf(images, encoder->shape()), order.slice(1, visible_));
    return (drawHidden(images, order) - truth).square().mean({1, 2});
}

std::pair<Tensor, Tensor> MaskedAutoencoderImpl::reconstruct(const Tensor& images, const Tensor& order, double blank) {
    const VitShape& shape = encoder->shape();
    const Tensor patches = patchesOf(images, shape);
    const Tensor hidden = order.slice(1, visible_).unsqueeze(2).expand({-1, -1, patches.size(2)});
    return {imagesOf(patches.scatter(1, hidden, blank), shape),
            imagesOf(patches.scatter(1, hidden, drawHidden(images, order)), shape)};
}

} // namespace pantomo::ml
