#include "core/ml/inference/caries/pipeline.h"

#include "core/stats/roc.h"

#include <opencv2/core.hpp>

namespace pantomo::caries {
namespace {

double areaUnderCurve(Scores scores, const Labels& labels) {
    const double lowest = std::ranges::min(scores);
    for (double& score : scores)
        score -= lowest; // a negative one would count as missing
    return rocCurve(scores, labels).value_or(RocCurve()).area;
}

} // namespace

Pipeline learn(Learner learner, const cv::Mat& features, const Labels& labels, const std::vector<int>& patients,
               std::uint64_t seed) {
    const std::vector<int> folds =
        dealFolds(labels, patients, std::clamp(patientsOfRarerClass(labels, patients), 2, 3), seed);
    Pipeline pipeline{.scaling = Scaling::of(features), .merit = -1};
    const cv::Mat scaled = pipeline.scaling(features);
    const std::vector<Scores> tried = trySettings(learner, scaled, labels, folds, seed);
    std::size_t best = 0;
    for (std::size_t setting = 0; setting < tried.size(); ++setting) {
        if (const double area = areaUnderCurve(tried[setting], labels); area > pipeline.merit) {
            pipeline.merit = area;
            best = setting;
        }
    }
    pipeline.heldOut = tried[best];
    pipeline.fitted = fit(learner, settingsOf(learner)[best], scaled, labels, seed);
    std::vector<ml::ScoredTooth> scored;
    scored.reserve(labels.size());
    for (std::size_t tooth = 0; tooth < labels.size(); ++tooth)
        scored.push_back({pipeline.heldOut[tooth], labels[tooth] == Answer::Present});
    pipeline.calibration = ml::calibrate(scored);
    return pipeline;
}

cv::Mat fuse(const cv::Mat& deep, const cv::Mat& texture) {
    cv::Mat fused;
    cv::hconcat(deep, texture, fused);
    return fused;
}

} // namespace pantomo::caries
