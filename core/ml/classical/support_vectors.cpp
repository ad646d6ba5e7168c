#include "core/ml/classical/support_vectors.h"

#include <memory>
#include <mutex>
#include <numeric>
#include <opencv2/core.hpp>
#include <svm.h>

namespace pantomo::caries {
namespace {

cv::Mat kernelOf(const cv::Mat& gaps, double gamma) {
    cv::Mat kernel;
    cv::exp(gaps * -gamma, kernel);
    return kernel;
}

struct Solution {
    std::vector<int> teeth; ///< the support vectors, as rows of the kernel
    std::vector<float> weights;
    double bias = 0;
};

/// Some rows and columns of a kernel matrix, as LIBSVM takes them.
class Problem {
public:
    Problem(const cv::Mat& kernel, const Labels& labels, const std::vector<int>& teeth) : teeth_(teeth) {
        nodes_.reserve(teeth.size() * (teeth.size() + 2));
        for (const int tooth : teeth) {
            rows_.push_back(&nodes_.emplace_back(0, static_cast<double>(rows_.size() + 1)));
            const auto* values = kernel.ptr<float>(tooth);
            int column = 0;
            for (const int other : teeth)
                nodes_.push_back({++column, values[other]});
            nodes_.push_back({-1, 0});
            targets_.push_back(labels[tooth] == Answer::Present ? 1 : -1);
        }
    }

    Solution solve(double cost) {
        static std::once_flag silenced;
        std::call_once(silenced, svm_set_print_string_function, [](const char*) {});
        // Squared slacks are the same as no slack at all with 1 / 2C added to the kernel's diagonal.
        for (std::size_t row = 0; row < rows_.size(); ++row)
            rows_[row][row + 1].value = 1 + 0.5 / cost;
        const svm_problem problem{static_cast<int>(rows_.size()), targets_.data(), rows_.data()};
        const svm_parameter parameter{
            .svm_type = C_SVC, .kernel_type = PRECOMPUTED, .cache_size = 100, .eps = 1e-3, .C = 1e6, .shrinking = 1};
        const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
        const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &parameter));
        CV_Assert(model->nr_class == 2);
        const double sign = model->label[0];
        Solution solution{.bias = -sign * model->rho[0]};
        for (int vector = 0; vector < model->l; ++vector) {
            solution.teeth.push_back(teeth_[model->sv_indices[vector] - 1]);
            solution.weights.push_back(static_cast<float>(sign * model->sv_coef[0][vector]));
        }
        return solution;
    }

private:
    std::vector<int> teeth_;
    std::vector<svm_node> nodes_;
    std::vector<svm_node*> rows_;
    std::vector<double> targets_;
};

} // namespace

cv::Mat meanSquaredGaps(const cv::Mat& first, const cv::Mat& second) {
    const double share = 1.0 / first.cols;
    cv::Mat gaps;
    cv::gemm(first, second, -2 * share, cv::noArray(), 0, gaps, cv::GEMM_2_T);
    std::vector<double> squares(second.rows);
    for (int row = 0; row < second.rows; ++row)
        squares[row] = share * cv::norm(second.row(row), cv::NORM_L2SQR);
    for (int row = 0; row < first.rows; ++row) {
        const double own = share * cv::norm(first.row(row), cv::NORM_L2SQR);
        auto* gap = gaps.ptr<float>(row);
        for (int column = 0; column < second.rows; ++column)
            gap[column] = static_cast<float>(std::max(0.0, gap[column] + own + squares[column]));
    }
    return gaps;
}

void fitSvm(Fitted& fitted, const cv::Mat& features, const Labels& labels) {
    std::vector<int> all(labels.size());
    std::iota(all.begin(), all.end(), 0);
    const Solution solution = Problem(kernelOf(meanSquaredGaps(features, features), fitted.setting.gamma), labels, all)
                                  .solve(fitted.setting.value);
    fitted.rows = pickRows(features, solution.teeth);
    fitted.weights = solution.weights;
    fitted.bias = solution.bias;
}

Scores scoreSvm(const Fitted& fitted, const cv::Mat& features) {
    const cv::Mat kernel = kernelOf(meanSquaredGaps(features, fitted.rows), fitted.setting.gamma);
    Scores scores(features.rows);
    for (int row = 0; row < features.rows; ++row)
        scores[row] =
            std::inner_product(fitted.weights.begin(), fitted.weights.end(), kernel.ptr<float>(row), fitted.bias);
    return scores;
}

std::vector<Scores> trySvm(const cv::Mat& gaps, const Labels& labels, const Split& split,
                           const std::vector<Setting>& settings) {
    std::vector<Scores> all;
    for (auto setting = settings.begin(); setting != settings.end();) {
        const double gamma = setting->gamma;
        const cv::Mat kernel = kernelOf(gaps, gamma);
        for (Problem problem(kernel, labels, split.training); setting != settings.end() && setting->gamma == gamma;
             ++setting) {
            const Solution solution = problem.solve(setting->value);
            Scores& scores = all.emplace_back(split.testing.size(), solution.bias);
            for (std::size_t place = 0; place < scores.size(); ++place) {
                const auto* values = kernel.ptr<float>(split.testing[place]);
                for (std::size_t vector = 0; vector < solution.teeth.size(); ++vector)
                    scores[place] += solution.weights[vector] * values[solution.teeth[vector]];
            }
        }
    }
    return all;
}

} // namespace pantomo::caries
