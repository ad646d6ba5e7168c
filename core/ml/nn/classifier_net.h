#pragma once

#include "core/ml/nn/resnet.h"

#include <torch/nn/modules/embedding.h>
#include <torch/nn/modules/linear.h>

namespace pantomo::ml {

/// What the classifier makes of a batch. A cell is 8 x 8 input pixels.
struct ClassifierMaps {
    Tensor evidence; ///< [image, condition, row, column]: logit that the cell shows the condition
    Tensor teeth;    ///< [image, slot, condition]: logit that the tooth has it
    Tensor share;    ///< [image, slot, row, column]: how much of the cell belongs to the tooth or its surroundings
    Tensor features; ///< [image, channel, row, column]: the input of the evidence layer
    std::vector<Tensor> trunk; ///< the outputs of the ResNet
};

/// Reads every tooth of a dentition in one pass. It draws an evidence map for each condition, and scores a tooth from
/// the strongest evidence around it, its appearance and its kind.
class ClassifierNetImpl : public torch::nn::Module {
public:
    static constexpr int cellSize = 8;
    static constexpr int featureChannels = 96;
    static constexpr int trunkChannels = 128; ///< of the trunk's stride-8 map
    /// The weights that have one row for each condition.
    static constexpr std::array conditionWeights = {"evidence.weight", "evidence.bias", "evidence_gain",
                                                    "verdict.weight", "verdict.bias"};

    ClassifierNetImpl(const std::vector<int>& trunkBlocks, int conditions);

    /// `images` is [image, 1, height, width], standardised, with sides that divide by 16. `territories` is
    /// [image, height / 4, width / 4], as drawTerritories() draws it. `sites` is an int64 vector with the permanent
    /// slot at which each territory lies; if it is undefined, the territories are the 32 permanent slots.
    ClassifierMaps forward(const Tensor& images, const Tensor& territories, const Tensor& sites = {});

    /// Adds a 1 x 1 convolution of the trunk's stride-8 map to the evidence. `weight` is [condition, channel, 1, 1].
    /// That map keeps what the later layers discard as irrelevant to the trained conditions.
    void setTrunkEvidence(Tensor weight) { trunkEvidence_ = std::move(weight); }

    ResNet& trunk() { return trunk_; }

private:
    ResNet trunk_{nullptr};
    ConvUnit enter_{nullptr};
    ResidualBlock context_{nullptr};
    MergeBlock to8_{nullptr};
    torch::nn::Conv2d evidence_{nullptr};
    torch::nn::Embedding kind_{nullptr};
    torch::nn::Linear appearance_{nullptr};
    torch::nn::Linear verdict_{nullptr};
    Tensor evidenceGain_;
    Tensor trunkEvidence_; ///< may be undefined
};
TORCH_MODULE(ClassifierNet);

} // namespace pantomo::ml
