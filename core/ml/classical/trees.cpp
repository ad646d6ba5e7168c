#include "core/ml/classical/trees.h"

#include <opencv2/ml.hpp>

namespace pantomo::caries {
namespace {
enum Column { Share, Feature, Threshold, Below, Above, Columns };
}

// Regression on 0 and 1 makes the same splits as Gini's impurity, and leaves shares in the nodes rather than votes.
void fitTrees(Fitted& fitted, const cv::Mat& features, const std::vector<float>& targets, std::uint64_t seed) {
    cv::Ptr<cv::ml::DTrees> trees = cv::ml::DTrees::create();
    if (fitted.learner == Learner::Forest) {
        const auto forest = cv::ml::RTrees::create();
        forest->setTermCriteria({cv::TermCriteria::COUNT, 100, 0});
        trees = forest;
    }
    trees->setMaxDepth(25);
    trees->setMinSampleCount(1);
    trees->setRegressionAccuracy(1e-3F);
    trees->setCVFolds(0);
    cv::theRNG() = cv::RNG(seed); // this thread's
    // With a row for each feature, the search for a split reads memory that lies together.
    trees->train(cv::Mat(features.t()), cv::ml::COL_SAMPLE, cv::Mat(targets, true).reshape(1, 1));

    fitted.rows = cv::Mat(static_cast<int>(trees->getNodes().size()), Columns, CV_32F, cv::Scalar(-1));
    int row = 0;
    for (const cv::ml::DTrees::Node& node : trees->getNodes()) {
        auto* values = fitted.rows.ptr<float>(row++);
        values[Share] = static_cast<float>(node.value);
        if (node.split < 0)
            continue;
        const cv::ml::DTrees::Split& split = trees->getSplits()[node.split];
        values[Feature] = static_cast<float>(split.varIdx);
        values[Threshold] = split.c;
        values[Below] = static_cast<float>(node.left);
        values[Above] = static_cast<float>(node.right);
    }
    fitted.weights.assign(trees->getRoots().begin(), trees->getRoots().end());
}

Scores scoreTrees(const Fitted& fitted, const cv::Mat& features, int depth) {
    const auto nodeAt = [&](float row) { return fitted.rows.ptr<float>(static_cast<int>(row)); };
    Scores scores(features.rows);
    for (int tooth = 0; tooth < features.rows; ++tooth) {
        const auto* values = features.ptr<float>(tooth);
        for (const float root : fitted.weights) {
            const float* node = nodeAt(root);
            for (int asked = 0; asked < depth && node[Feature] >= 0; ++asked)
                node = nodeAt(node[values[static_cast<int>(node[Feature])] <= node[Threshold] ? Below : Above]);
            scores[tooth] += node[Share];
        }
        scores[tooth] /= static_cast<double>(fitted.weights.size());
    }
    return scores;
}

bool treesSuit(const Fitted& fitted, int features) {
    const auto isNode = [&](float row) { return row >= 0 && row < static_cast<float>(fitted.rows.rows); };
    if (fitted.rows.cols != Columns || fitted.weights.empty() || !std::ranges::all_of(fitted.weights, isNode))
        return false;
    for (int row = 0; row < fitted.rows.rows; ++row) {
        const auto* node = fitted.rows.ptr<float>(row);
        if (node[Feature] >= 0 &&
            (node[Feature] >= static_cast<float>(features) || !isNode(node[Below]) || !isNode(node[Above])))
            return false;
    }
    return true;
}

} // namespace pantomo::caries
