#include "core/stats/calibration.h"

#include "core/stats/cluster_bootstrap.h"
#include "core/stats/roc.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

namespace pantomo::ml {
namespace {

/// Newton's method, with Platt's softened targets so that separable classes still give a finite slope.
void fitLogistic(Calibration& fit, const std::vector<ScoredTooth>& teeth, double positives) {
    const double negatives = static_cast<double>(teeth.size()) - positives;
    fit = {0, std::log(positives / negatives)};
    for (int round = 0; round < 200; ++round) {
        cv::Vec2d gradient;
        cv::Matx22d curvature = cv::Matx22d::eye() * 1e-6;
        for (const ScoredTooth& tooth : teeth) {
            const cv::Vec2d input(tooth.logit, 1);
            const double p = fit.probability(tooth.logit);
            gradient += input * (p - (tooth.positive ? (positives + 1) / (positives + 2) : 1 / (negatives + 2)));
            curvature += input * input.t() * (p * (1 - p));
        }
        const cv::Vec2d full = curvature.solve(gradient, cv::DECOMP_LU);
        const cv::Vec2d step = full / std::max(1.0, 4 * cv::norm(full)); // a whole step can overshoot
        fit.slope -= step[0];
        fit.intercept -= step[1];
    }
}

} // namespace

double Calibration::probability(double logit) const {
    return 1 / (1 + std::exp(-slope * logit - intercept));
}

Calibration calibrate(std::vector<ScoredTooth> teeth) {
    const auto total = static_cast<double>(teeth.size());
    const auto positives = static_cast<double>(std::ranges::count(teeth, true, &ScoredTooth::positive));
    Calibration fit;
    if (positives == 0 || positives == total)
        return fit;
    fitLogistic(fit, teeth, positives);

    std::ranges::sort(teeth, std::greater(), [&](const ScoredTooth& tooth) { return fit.slope * tooth.logit; });
    double best = 0;
    double hits = 0;
    for (std::size_t count = 1; count < teeth.size(); ++count) {
        const double last = fit.probability(teeth[count - 1].logit);
        const auto called = static_cast<double>(count);
        hits += last;
        // MCC, less the factor that no threshold changes.
        if (const double merit = (hits - called * positives / total) / std::sqrt(called * (total - called));
            merit > best) {
            best = merit;
            fit.threshold = (last + fit.probability(teeth[count].logit)) / 2;
        }
    }
    return fit;
}

Performance performance(const Calibration& calibration, const std::vector<ScoredTooth>& teeth) {
    std::vector<Confusion> images;
    for (const ScoredTooth& tooth : teeth) {
        images.resize(std::max(images.size(), tooth.image + 1));
        Confusion& table = images[tooth.image];
        if (calibration.probability(tooth.logit) >= calibration.threshold)
            ++(tooth.positive ? table.truePositives : table.falsePositives);
        else
            ++(tooth.positive ? table.falseNegatives : table.trueNegatives);
    }
    Performance result;
    for (const Confusion& image : images)
        result.table += image;

    const ClusterBootstrap bootstrap(images.size(), 2000, 1);
    std::vector<Confusion> tables(bootstrap.getSampleCount());
    for (std::size_t image = 0; image < images.size(); ++image) {
        const auto [truePositives, falsePositives, falseNegatives, trueNegatives] = images[image];
        for (std::size_t sample = 0; sample < tables.size(); ++sample) {
            const int weight = bootstrap.getWeight(image, sample);
            tables[sample] +=
                {weight * truePositives, weight * falsePositives, weight * falseNegatives, weight * trueNegatives};
        }
    }
    Samples samples(tables.size());
    std::ranges::transform(tables, samples.begin(), matthews);
    result.mcc = estimateFrom(samples, Gap::OneClass).interval.value_or(result.mcc);
    return result;
}

void recordCalibration(nlohmann::json& condition, const std::vector<ScoredTooth>& teeth,
                       const std::vector<ScoredTooth>& tested) {
    const Calibration fit = calibrate(teeth);
    const Performance found = performance(fit, tested);
    const Confusion& table = found.table;
    std::vector<double> probabilities;
    std::vector<Answer> truth;
    for (const ScoredTooth& tooth : tested) {
        probabilities.push_back(fit.probability(tooth.logit));
        truth.push_back(toAnswer(tooth.positive));
    }
    if (const auto curve = rocCurve(probabilities, truth))
        condition["auc"] = curve->area;
    condition.update({{"slope", fit.slope},
                      {"intercept", fit.intercept},
                      {"threshold", fit.threshold},
                      {"positives", std::lround(table.positives())},
                      {"mcc", matthews(table)}, // an undefined figure is written as null
                      {"mcc_interval", {found.mcc.low, found.mcc.high}},
                      {"sensitivity", table.truePositives / table.positives()},
                      {"precision", table.truePositives / (table.truePositives + table.falsePositives)}});
    if (condition.contains("least_mcc"))
        condition["withheld"] = !(found.mcc.low > condition["least_mcc"].get<double>());
}

} // namespace pantomo::ml
