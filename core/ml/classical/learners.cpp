#include "core/ml/classical/learners.h"

#include "core/domain/stored_text.h"
#include "core/ml/classical/support_vectors.h"
#include "core/ml/classical/trees.h"

#include <opencv2/ml.hpp>

namespace pantomo::caries {
namespace {

/// Of each column, as one row of CV_64F each.
std::pair<cv::Mat, cv::Mat> meanAndVariance(const cv::Mat& features) {
    cv::Mat mean;
    cv::reduce(features, mean, 0, cv::REDUCE_SUM, CV_64F);
    mean /= features.rows;
    cv::Mat variance = cv::Mat::zeros(mean.size(), CV_64F);
    const auto* centre = mean.ptr<double>();
    auto* sum = variance.ptr<double>();
    for (int row = 0; row < features.rows; ++row) {
        const auto* value = features.ptr<float>(row);
        for (int column = 0; column < features.cols; ++column)
            sum[column] += (value[column] - centre[column]) * (value[column] - centre[column]);
    }
    variance /= features.rows;
    return {mean, variance};
}

// OpenCV's Bayes classifier is not the naive one: it inverts a full covariance, which these features do not have.
void fitBayes(Fitted& fitted, const cv::Mat& features, const Labels& labels) {
    fitted.rows.create(4, features.cols, CV_32F);
    std::array<std::vector<int>, 2> members;
    for (int tooth = 0; tooth < features.rows; ++tooth)
        members[labels[tooth] == Answer::Present ? 1 : 0].push_back(tooth);
    for (const int kind : {0, 1}) {
        const auto [mean, variance] = meanAndVariance(pickRows(features, members[kind]));
        mean.convertTo(fitted.rows.row(kind), CV_32F);
        variance.convertTo(fitted.rows.row(2 + kind), CV_32F);
    }
    fitted.bias = std::log(static_cast<double>(members[1].size()) / static_cast<double>(members[0].size()));
}

/// The log odds.
Scores scoreBayes(const Fitted& fitted, const cv::Mat& features, double smoothing) {
    Scores scores(features.rows, fitted.bias);
    for (const int kind : {0, 1}) {
        const auto* mean = fitted.rows.ptr<float>(kind);
        std::vector<double> precision(features.cols);
        double logs = 0;
        for (int column = 0; column < features.cols; ++column) {
            precision[column] = 1 / (fitted.rows.at<float>(2 + kind, column) + smoothing);
            logs += std::log(precision[column]);
        }
        for (int row = 0; row < features.rows; ++row) {
            const auto* value = features.ptr<float>(row);
            double squares = 0;
            for (int column = 0; column < features.cols; ++column)
                squares += precision[column] * (value[column] - mean[column]) * (value[column] - mean[column]);
            scores[row] += (kind - 0.5) * (logs - squares);
        }
    }
    return scores;
}

/// The labels of each tooth's nearest training teeth, the nearest first.
cv::Mat nearestLabels(const Fitted& fitted, const cv::Mat& features) {
    const auto search = cv::ml::KNearest::create();
    search->train(fitted.rows, cv::ml::ROW_SAMPLE, fitted.weights);
    const auto most = static_cast<int>(settingsOf(Learner::Neighbours).back().value);
    cv::Mat votes;
    cv::Mat labels;
    search->findNearest(features, std::min(most, fitted.rows.rows), votes, labels);
    return labels;
}

Scores shareOfNearest(const cv::Mat& labels, int count) {
    cv::Mat shares;
    cv::reduce(labels.colRange(0, std::min(count, labels.cols)), shares, 1, cv::REDUCE_AVG, CV_64F);
    return {shares.begin<double>(), shares.end<double>()};
}

/// But for the SVM, one fit serves every setting.
std::vector<Scores> scoreAt(const Fitted& fitted, const cv::Mat& features, const std::vector<Setting>& settings) {
    const cv::Mat nearest = fitted.learner == Learner::Neighbours ? nearestLabels(fitted, features) : cv::Mat();
    std::vector<Scores> all;
    for (const Setting& setting : settings) {
        if (fitted.learner == Learner::Neighbours)
            all.push_back(shareOfNearest(nearest, static_cast<int>(setting.value)));
        else if (fitted.learner == Learner::Bayes)
            all.push_back(scoreBayes(fitted, features, setting.value));
        else
            all.push_back(scoreTrees(fitted, features, static_cast<int>(setting.value)));
    }
    return all;
}

} // namespace

const std::vector<std::string>& learnerIds() {
    static const std::vector<std::string> ids = {"svm", "knn", "decision_tree", "naive_bayes", "random_forest"};
    return ids;
}

std::string describe(Learner learner) {
    const std::array titles = {storedText("Support vector machine"), storedText("Nearest neighbours"),
                               storedText("Decision tree"), storedText("Naive Bayes"), storedText("Random forest")};
    return translateTerm(titles.at(static_cast<std::size_t>(learner)));
}

const std::vector<Setting>& settingsOf(Learner learner) {
    static const std::vector<std::vector<Setting>> grids = [] {
        std::vector<Setting> svm;
        for (const double gamma : {0.0625, 0.25, 1.0})
            for (const double cost : {0.5, 2.0, 8.0, 32.0})
                svm.push_back({cost, gamma});
        return std::vector<std::vector<Setting>>{
            svm, {{1}, {3}, {7}, {15}, {31}}, {{2}, {3}, {5}, {8}, {25}}, {{0.001}, {0.1}, {1}}, {{4}, {8}, {25}}};
    }();
    return grids.at(static_cast<std::size_t>(learner));
}

std::string describe(Learner learner, const Setting& setting) {
    if (learner == Learner::Svm)
        return message("C %1, γ %2/n", setting.value, setting.gamma);
    if (learner == Learner::Neighbours)
        return message("k %1", setting.value);
    return learner == Learner::Bayes ? message("smoothing %1", setting.value) : message("depth %1", setting.value);
}

bool Fitted::suits(int features) const {
    if (rows.empty() || !cv::checkRange(rows) || !cv::checkRange(weights) || setting.value <= 0 || setting.value > 1e6)
        return false;
    if (learner == Learner::Svm || learner == Learner::Neighbours)
        return rows.cols == features && rows.rows == std::ssize(weights) &&
               (learner == Learner::Svm || setting.value >= 1);
    if (learner == Learner::Bayes)
        return rows.cols == features && rows.rows == 4 && cv::checkRange(rows.rowRange(2, 4), true, nullptr, 0);
    return treesSuit(*this, features);
}

Scores Fitted::score(const cv::Mat& features) const {
    return learner == Learner::Svm ? scoreSvm(*this, features) : scoreAt(*this, features, {setting}).front();
}

Fitted fit(Learner learner, const Setting& setting, const cv::Mat& features, const Labels& labels, std::uint64_t seed) {
    Fitted fitted{learner, setting};
    std::vector<float> targets(labels.size());
    std::ranges::transform(labels, targets.begin(), [](Answer label) { return label == Answer::Present ? 1.F : 0.F; });
    if (learner == Learner::Svm)
        fitSvm(fitted, features, labels);
    else if (learner == Learner::Bayes)
        fitBayes(fitted, features, labels);
    else if (learner == Learner::Neighbours)
        fitted = {learner, setting, features, targets};
    else
        fitTrees(fitted, features, targets, seed);
    return fitted;
}

std::vector<Scores> trySettings(Learner learner, const cv::Mat& features, const Labels& labels,
                                const std::vector<int>& folds, std::uint64_t seed) {
    const std::vector<Setting>& settings = settingsOf(learner);
    const cv::Mat distances = learner == Learner::Svm ? meanSquaredGaps(features, features) : cv::Mat();
    std::vector<Scores> all(settings.size(), Scores(labels.size()));
    for (int fold = 0; fold <= std::ranges::max(folds); ++fold) {
        const Split split = splitAt(folds, fold);
        const std::vector<Scores> scores =
            learner == Learner::Svm ? trySvm(distances, labels, split, settings)
                                    : scoreAt(fit(learner, settings.back(), pickRows(features, split.training),
                                                  pick(labels, split.training), seed),
                                              pickRows(features, split.testing), settings);
        for (std::size_t setting = 0; setting < settings.size(); ++setting)
            for (std::size_t place = 0; place < split.testing.size(); ++place)
                all[setting][split.testing[place]] = scores[setting][place];
    }
    return all;
}

Scaling Scaling::of(const cv::Mat& features) {
    const auto [mean, variance] = meanAndVariance(features);
    Scaling scaling{{}, cv::Mat(mean.size(), CV_32F)};
    mean.convertTo(scaling.mean, CV_32F);
    for (int column = 0; column < features.cols; ++column) {
        const double deviation = std::sqrt(variance.at<double>(column));
        const bool constant = deviation <= 1e-6 * std::abs(mean.at<double>(column)) + 1e-12; // but for rounding
        scaling.gain.at<float>(column) = constant ? 0 : static_cast<float>(1 / deviation);
    }
    return scaling;
}

cv::Mat Scaling::operator()(const cv::Mat& features) const {
    cv::Mat scaled(features.size(), CV_32F);
    for (int row = 0; row < features.rows; ++row) {
        cv::subtract(features.row(row), mean, scaled.row(row));
        cv::multiply(scaled.row(row), gain, scaled.row(row));
    }
    return scaled;
}

cv::Mat pickRows(const cv::Mat& features, const std::vector<int>& places) {
    cv::Mat picked(static_cast<int>(places.size()), features.cols, features.type());
    for (int row = 0; row < picked.rows; ++row)
        features.row(places[row]).copyTo(picked.row(row));
    return picked;
}

} // namespace pantomo::caries
