#pragma once

#include "core/ml/classical/learners.h"

/// A decision tree, or a random forest of 100, grown by OpenCV. Each row of Fitted::rows is a node: the share of
/// carious teeth in it, its feature (-1 in a leaf), the threshold, and the rows to go to up to it and above it.
namespace pantomo::caries {

/// `targets` are 1 for carious and 0 for sound. The trees are grown in full, whatever the setting.
void fitTrees(Fitted& fitted, const cv::Mat& features, const std::vector<float>& targets, std::uint64_t seed);

/// The mean share of carious teeth in the nodes that are reached after at most `depth` questions.
Scores scoreTrees(const Fitted& fitted, const cv::Mat& features, int depth);

bool treesSuit(const Fitted& fitted, int features);

} // namespace pantomo::caries
