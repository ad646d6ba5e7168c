#pragma once

#include "core/base/progress.h"
#include "core/ml/classical/evaluation.h"
#include "core/ml/classical/networks.h"

#include <opencv2/core/mat.hpp>

namespace pantomo::caries {

struct NetworkFeatures {
    NetworkChoice network;
    cv::Mat deep;
    cv::Mat fused;
};

/// The paper's experiment, with each of its choices made inside each training fold: the SVM on texture and on every
/// network's deep and fused features, then all five classifiers on the fused features that did best, then the best of
/// those. `evaluation` brings the teeth with their folds, and gets the methods and the time that they took.
void crossValidate(Evaluation& evaluation, const cv::Mat& texture, const std::vector<NetworkFeatures>& networks,
                   const Progress& progress = noProgress);

} // namespace pantomo::caries
