#pragma once

#include "core/ml/nn/resnet.h"

#include <torch/nn/modules/linear.h>

namespace pantomo::ml {

/// The networks give each permanent tooth a slot, in the order of fdi::permanent().
inline constexpr int toothSlots = 32;

/// What the segmenter makes of a batch. A cell is 4 x 4 input pixels.
struct SegmenterMaps {
    Tensor centres;            ///< [image, row, column]: logit that a tooth's centre lies in the cell
    Tensor numbers;            ///< [image, slot, row, column]: logits of the tooth's number
    Tensor cellFeatures;       ///< [image, channel, row, column]
    Tensor maskFeatures;       ///< the same at stride 2
    Tensor panoramic;          ///< [image]: logit that it is an upright panoramic radiograph
    Tensor mixed;              ///< [image]: logit that it shows a mixed dentition
    std::vector<Tensor> trunk; ///< the outputs of the ResNet
};

/// Equal windows on a stride-2 map, one around each chosen cell.
struct MaskWindows {
    Tensor rows;    ///< [tooth, window height]; may lie outside the map
    Tensor columns; ///< [tooth, window width]; likewise
    Tensor logits;  ///< [tooth, window height, window width]; very low outside the map
};

/// Finds teeth by their centres. The features at a centre become the weights of a tiny network that draws that one
/// tooth (conditional convolutions, Tian et al. 2020), so masks may overlap as teeth do.
class SegmenterNetImpl : public torch::nn::Module {
public:
    static constexpr int cellSize = 4;

    explicit SegmenterNetImpl(const std::vector<int>& trunkBlocks);

    /// `images` is [image, 1, height, width], standardised, with sides that divide by 32.
    SegmenterMaps forward(const Tensor& images);

    /// The mask of the tooth at each (image, row, column); all three are int64 vectors.
    MaskWindows masksAt(const SegmenterMaps& maps, const Tensor& image, const Tensor& row, const Tensor& column);

    ResNet& trunk() { return trunk_; }

private:
    ResNet trunk_{nullptr};
    ConvUnit enter_{nullptr};
    ResidualBlock context_{nullptr};
    MergeBlock to16_{nullptr};
    ResidualBlock alongArch_{nullptr};
    MergeBlock to8_{nullptr};
    MergeBlock to4_{nullptr};
    MergeBlock to2_{nullptr};
    ConvUnit head_{nullptr};
    torch::nn::Conv2d cells_{nullptr};
    torch::nn::Conv2d maskFeatures_{nullptr};
    torch::nn::Linear controller_{nullptr};
    torch::nn::Linear whole_{nullptr};
};
TORCH_MODULE(SegmenterNet);

} // namespace pantomo::ml
