#pragma once

#include "core/domain/analysis.h"
#include "core/domain/model_info.h"
#include "core/ml/classical/request.h"
#include "core/ml/inference/caries/pipeline.h"

#include <memory>
#include <set>

namespace pantomo::caries {

class FeatureNetwork;

/// What a predictor's file holds besides its network's weights.
struct PredictorParts {
    NetworkChoice network;
    TextureSettings texture;
    Pipeline pipeline;
    std::map<int, double> offsets; ///< added to the calibrated log odds, by toothType()
    ConditionReliability reliability;
    std::set<std::uint64_t> learnt; ///< the sources of its training teeth
};

/// A copy of the safetensors file `weights` with the parts added, so that a predictor needs nothing else.
void writePredictor(const Path& file, const PredictorParts& parts, const Path& weights);

/// A fitted combination of network, texture and classifier. Use it from one thread.
class Predictor {
public:
    /// Throws Error if the file is damaged, no predictor or of a newer format.
    explicit Predictor(const Path& file);
    ~Predictor();

    const std::string& id() const { return id_; }
    const PredictorParts& parts() const { return parts_; }

    /// From fused features. `numbers` are the teeth's FDI numbers, or 0 where that is unknown.
    Scores probabilities(const cv::Mat& features, const std::vector<int>& numbers) const;

    /// Replaces each tooth's prediction of caries. A tooth whose image is blank or tiny is left without one.
    void predict(const cv::Mat& pixels, std::vector<Tooth>& teeth) const;

private:
    std::string id_;
    PredictorParts parts_;
    std::unique_ptr<FeatureNetwork> network_;
};

} // namespace pantomo::caries
