#pragma once

#include "core/ml/classical/learners.h"

/// The SVM of the paper's equations 1 and 2, with squared slacks and an RBF kernel, solved by LIBSVM.
namespace pantomo::caries {

/// The squared distance from each row of `first` to each row of `second`, divided by the number of features.
cv::Mat meanSquaredGaps(const cv::Mat& first, const cv::Mat& second);

void fitSvm(Fitted& fitted, const cv::Mat& features, const Labels& labels);
Scores scoreSvm(const Fitted& fitted, const cv::Mat& features);

/// The testing teeth's scores at each setting. `gaps` is meanSquaredGaps() among all teeth.
std::vector<Scores> trySvm(const cv::Mat& gaps, const Labels& labels, const Split& split,
                           const std::vector<Setting>& settings);

} // namespace pantomo::caries
