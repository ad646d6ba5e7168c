#pragma once

#include "core/domain/analysis.h"
#include "core/ml/inference/outline_head.h"
#include "core/ml/nn/region_net.h"

namespace pantomo::ml {

/// Segments one kind of lesion from the classifier's trunk, and assigns each lesion to one tooth with findingOwner().
/// A condition's manifest entry selects it with `"lesion_head": PREFIX`, the prefix of the head's tensor names.
class LesionHead {
public:
    struct ToothResult {
        /// The highest pixel logit in the tooth's lesions. Without a lesion it is that of the tooth's territory, but
        /// at most 0.
        double logit = 0;
        Mask outline; ///< of the tooth's lesions, in image pixels
    };
    struct Result {
        std::vector<ToothResult> teeth; ///< in the order of the territories
        cv::Mat evidence;               ///< pixel probabilities, averaged over the classifier's cells
    };

    /// Throws Error if `model` lacks a tensor of the head.
    LesionHead(const ModelFile& model, std::string condition, const std::string& prefix);

    /// `teeth` are in the order of the territories in `context`.
    Result detectLesions(const std::vector<Tensor>& trunkMaps, const std::vector<Tooth*>& teeth,
                         const OutlineHead::Context& context);

private:
    std::string condition_;
    RegionNet network_;
};

} // namespace pantomo::ml
