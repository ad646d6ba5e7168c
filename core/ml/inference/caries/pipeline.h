#pragma once

#include "core/ml/classical/learners.h"
#include "core/stats/calibration.h"

namespace pantomo::caries {

/// Everything that is learnt from a set of teeth, from features to a probability and a call.
struct Pipeline {
    Scaling scaling;
    Fitted fitted;
    ml::Calibration calibration;
    /// Each training tooth's score when it was held out during the tuning, and their AUC. Neither is saved.
    Scores heldOut;
    double merit = 0;

    Scores score(const cv::Mat& features) const { return fitted.score(scaling(features)); }
};

/// Scales the features, takes the setting with the best AUC over three folds of these teeth, fits it on all of them,
/// and calibrates it on its held-out scores. Any thread may call it.
Pipeline learn(Learner learner, const cv::Mat& features, const Labels& labels, const std::vector<int>& patients,
               std::uint64_t seed);

/// A network's features, and then the texture's.
cv::Mat fuse(const cv::Mat& deep, const cv::Mat& texture);

} // namespace pantomo::caries
