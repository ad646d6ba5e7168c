#pragma once

#include "core/stats/folds.h"

#include <opencv2/core/mat.hpp>

/// The paper's five classifiers. Features are CV_32F with one row a tooth. Any thread may call these.
namespace pantomo::caries {

enum class Learner { Svm, Neighbours, Tree, Bayes, Forest };

/// In the order of Learner, as files and options spell them.
const std::vector<std::string>& learnerIds();
std::string describe(Learner learner);

/// What is tuned.
struct Setting {
    double value = 0; ///< the SVM's C, the neighbours' k, a tree's depth, or what naive Bayes adds to each variance
    double gamma = 0; ///< the SVM's, times the number of features
};
const std::vector<Setting>& settingsOf(Learner learner);
std::string describe(Learner learner, const Setting& setting);

/// Higher for a tooth that is more likely carious.
using Scores = std::vector<double>;

/// A fitted classifier as plain numbers, so that a saved one depends on no library's format.
struct Fitted {
    Learner learner = Learner::Svm;
    Setting setting;
    /// Support vectors; the training teeth; tree nodes; or the sound and carious means, then their variances.
    cv::Mat rows;
    /// The support vectors' coefficients; the training teeth's labels; or the rows of the trees' roots.
    std::vector<float> weights;
    double bias = 0;

    /// Whether score() can use it on so many features. Ask this of one that was read from a file.
    bool suits(int features) const;
    Scores score(const cv::Mat& features) const;
};

/// Both classes must occur.
Fitted fit(Learner learner, const Setting& setting, const cv::Mat& features, const Labels& labels, std::uint64_t seed);

/// For each of settingsOf(), every tooth's score from a classifier that was fitted without the tooth's fold.
std::vector<Scores> trySettings(Learner learner, const cv::Mat& features, const Labels& labels,
                                const std::vector<int>& folds, std::uint64_t seed);

/// Gives each feature mean 0 and deviation 1 on the teeth that it was made from. A constant feature becomes 0.
struct Scaling {
    cv::Mat mean; ///< one row, as is the next
    cv::Mat gain;

    static Scaling of(const cv::Mat& features);
    cv::Mat operator()(const cv::Mat& features) const;
};

cv::Mat pickRows(const cv::Mat& features, const std::vector<int>& places);

} // namespace pantomo::caries
