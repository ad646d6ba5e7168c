#pragma once

#include "core/domain/analysis.h"
#include "core/domain/model_info.h"
#include "core/ml/inference/map_regions.h"
#include "core/ml/io/model_file.h"
#include "core/stats/calibration.h"

#include <opencv2/core/mat.hpp>

namespace pantomo::ml {

/// Predicts the conditions of teeth that are already outlined, with a trained model, on the CPU.
class ConditionModel {
public:
    explicit ConditionModel(const ModelFile& model);
    ConditionModel(const ConditionModel&) = delete;
    ConditionModel& operator=(const ConditionModel&) = delete;
    virtual ~ConditionModel() = default;

    /// Gives each tooth that it can assess one calibrated Prediction for each of the model's conditions.
    virtual void predict(const cv::Mat& pixels, const Box& picture, std::vector<Tooth>& teeth) = 0;

    /// Calls predict(), and returns the regions that look like root fragments, on or between the teeth.
    virtual std::vector<MapRegion> predictAndFindRoots(const cv::Mat& pixels, const Box& picture,
                                                       std::vector<Tooth>& teeth) {
        predict(pixels, picture, teeth);
        return {};
    }

    const std::string& id() const { return id_; }
    std::vector<ConditionReliability> conditions() const;

protected:
    struct Output {
        int channel = 0; ///< the condition's place in the manifest
        ConditionReliability reliability;
        Calibration calibration;
        std::string model;
        bool isLowerJawOnly = false; ///< the manifest's "lower_jaw_only": upper teeth are not assessed

        Prediction prediction(double logit, HeatMap evidence = {}) const;
    };

    /// Without the conditions that the manifest withholds.
    const std::vector<Output>& outputs() const { return outputs_; }

private:
    std::string id_;
    std::vector<Output> outputs_;
};

} // namespace pantomo::ml
