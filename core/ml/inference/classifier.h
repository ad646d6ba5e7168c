#pragma once

#include "core/ml/inference/condition_model.h"
#include "core/ml/inference/lesion_head.h"
#include "core/ml/inference/outline_head.h"
#include "core/ml/nn/classifier_net.h"

namespace pantomo::ml {

/// Assesses all teeth in one pass over the dentition, a deciduous tooth as if it were its successor, and returns
/// evidence maps and outlines. A model with a partner has two networks, whose logits are added.
class Classifier : public ConditionModel {
public:
    /// Starts the names of the partner's weights.
    static constexpr const char* partnerPrefix = "partner.";

    explicit Classifier(const ModelFile& model);

    void predict(const cv::Mat& pixels, const Box& picture, std::vector<Tooth>& teeth) override;
    /// Finds roots only if the manifest entry of root fragments has a "detection_threshold".
    std::vector<MapRegion> predictAndFindRoots(const cv::Mat& pixels, const Box& picture,
                                               std::vector<Tooth>& teeth) override;

private:
    struct Member {
        ClassifierNet network;
        bool localContrast = false;
        Tensor weights; ///< [condition]: of its logits in the sum
    };
    void addMember(const ModelFile& model, const nlohmann::json& manifest, const std::string& prefix);

    cv::Size input_;
    OutlineHead outlineHead_;
    std::map<int, LesionHead> lesionHeads_; ///< by channel; each replaces that channel of the network
    std::vector<Member> members_;
    int rootChannel_ = -1;     ///< of the evidence map for root fragments, or -1 to find none
    double rootThreshold_ = 1; ///< the least peak evidence of a root
};

} // namespace pantomo::ml
