#include "core/ml/nn/classifier_net.h"

#include "core/base/message.h"
#include "core/ml/nn/segmenter_net.h"

#include <ATen/autocast_mode.h>

namespace pantomo::ml {
namespace {
constexpr int channels = ClassifierNetImpl::featureChannels;
constexpr int hidden = 64;
constexpr int toothKinds = 16; // upper or lower, and the position; left and right are alike
} // namespace

ClassifierNetImpl::ClassifierNetImpl(const std::vector<int>& trunkBlocks, int conditions) {
    if (trunkBlocks.size() != 3)
        throw Error("the classifier's trunk needs three stages");
    trunk_ = register_module("trunk", ResNet(trunkBlocks));
    enter_ = register_module("enter", ConvUnit(ConvShape{256, channels, 1}));
    context_ = register_module("context", ResidualBlock(channels, channels, 1, 2));
    to8_ = register_module("to8", MergeBlock(channels, 128, channels));
    evidence_ = register_module("evidence", torch::nn::Conv2d(channels, conditions, 1));
    kind_ = register_module("kind", torch::nn::Embedding(toothKinds, hidden));
    appearance_ = register_module("appearance", torch::nn::Linear(3 * channels, hidden));
    verdict_ = register_module("verdict", torch::nn::Linear(hidden, conditions));
    evidenceGain_ = register_parameter("evidence_gain", torch::ones(conditions));
    evidence_->bias.detach().fill_(-6);
    kind_->weight.detach().mul_(0.3);
}

ClassifierMaps ClassifierNetImpl::forward(const Tensor& images, const Tensor& territories, const Tensor& sites) {
    const std::vector<Tensor> maps = trunk_(images);
    const Tensor map = to8_(context_(enter_(maps[3])), maps[2]);
    const Tensor features = torch::feature_dropout(map, 0.1, is_training()).to(torch::kFloat);

    // Sums of exponentials need full precision.
    const c10::impl::ExcludeDispatchKeyGuard fullPrecision(c10::autocast_dispatch_keyset);
    const Tensor slots = torch::arange(sites.defined() ? sites.size(0) : toothSlots, territories.options());
    const auto cellsOf = [&](const Tensor& codes) {
        return torch::avg_pool2d((codes.unsqueeze(1) == slots.view({1, -1, 1, 1}) + 1).to(torch::kFloat), 2);
    };
    const Tensor share = cellsOf(territories.abs());
    const Tensor near = share.flatten(2);
    const Tensor cells = features.flatten(2).transpose(1, 2);
    const auto meanOver = [&](const Tensor& weights) { return weights.bmm(cells) / (weights.sum(2, true) + 1e-3); };
    const Tensor own = meanOver(cellsOf(territories).flatten(2));
    const Tensor looks = torch::cat({own, meanOver(near), cells.mean(1, true).expand_as(own)}, 2);
    const Tensor permanentSlots = sites.defined() ? sites : slots.to(torch::kLong);
    const Tensor kinds = (permanentSlots % 8) + 8 * (permanentSlots >= toothSlots / 2);

    Tensor evidence = evidence_(features);
    if (trunkEvidence_.defined())
        evidence = evidence + torch::conv2d(maps[2], trunkEvidence_);
    const Tensor strongest = (near.bmm(evidence.clamp(-30, 30).exp().flatten(2).transpose(1, 2)) + 1e-9).log();
    const Tensor rest = verdict_(torch::dropout((appearance_(looks) + kind_(kinds)).relu(), 0.2, is_training()));
    return {evidence, evidenceGain_ * strongest + rest, share, features, maps};
}

} // namespace pantomo::ml
