#pragma once

#include "core/imaging/crop.h"
#include "core/ml/inference/condition_model.h"
#include "core/ml/nn/vit.h"

namespace pantomo::ml {

/// The conditions paper's classifier: vision transformers that read one tooth's crop at a time. The manifest lists
/// the "networks", each with its crop, and each condition names its "network" and that one's "output".
class CropClassifier : public ConditionModel {
public:
    explicit CropClassifier(const ModelFile& model);

    void predict(const cv::Mat& pixels, const Box& picture, std::vector<Tooth>& teeth) override;

private:
    std::vector<std::pair<CropContext, VitClassifier>> networks_;
    std::vector<std::pair<std::size_t, int>> sources_; ///< for each output: its network and its column there
    int side_;
};

} // namespace pantomo::ml
