#pragma once

#include "core/domain/analysis.h"
#include "core/ml/io/model_file.h"

#include <opencv2/core/mat.hpp>

namespace pantomo::ml {

/// Outlines findings from the classifier's features, at 4 x 4 samples for each cell. A condition's manifest entry
/// selects its outline: `"outline": {"extent": "tooth"}` is the tooth's mask. With `"channels"`, which index the
/// tensors "outline.weight" and "outline.bias", the extent "inside" is all evidence on the tooth, "territory" also
/// that around it, and "component" is the connected region of the strongest evidence, which may reach a neighbouring
/// tooth.
class OutlineHead {
public:
    /// The classifier's input and features for one radiograph.
    struct Context {
        torch::Tensor features; ///< [channel, row, column], at stride 8
        cv::Mat territories;    ///< see drawTerritories(); at stride 4
        Box view;               ///< the area of the image that both cover
        Box picture;            ///< outlines are clipped to it
    };

    /// Throws Error if an entry names an unknown extent or a channel that the tensors lack.
    OutlineHead(const ModelFile& model, int featureCount);

    /// Returns an empty mask if the condition at `conditionIndex` of the manifest has no outline, or the network
    /// locates nothing in the territory of `slot`.
    Mask computeOutline(int conditionIndex, const Tooth& tooth, int slot, const Context& context) const;

private:
    enum class Extent { None, Tooth, Inside, Territory, Component };
    struct Source {
        Extent extent = Extent::None;
        torch::Tensor weight; ///< [channel x sample, feature]
        torch::Tensor bias;
    };

    std::vector<Source> sources_;
};

} // namespace pantomo::ml
