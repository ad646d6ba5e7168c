#include "core/stats/obuchowski_rockette.h"

#include "core/stats/distributions.h"

#include <algorithm>

namespace pantomo {
namespace {

/// One set of readers in a contrast.
struct ReaderSet {
    std::span<const Jackknife> readers;
    double sign = 1;
};

/// The sum of the deviations of a set's readers, by cluster.
std::vector<double> sumDeviations(std::span<const Jackknife> readers, std::size_t clusterEnd) {
    std::vector<double> sums(clusterEnd);
    for (const Jackknife& reader : readers)
        for (const auto [cluster, deviation] : reader.deviations)
            sums[cluster] += deviation;
    return sums;
}

/// The jackknife variance of `deviations`, among `clusterCount` clusters of which the omitted have deviation 0.
template <class Range, class Projection = std::identity>
double getJackknifeVariance(const Range& deviations, double clusterCount, Projection project = {}) {
    double sum = 0;
    double sumOfSquares = 0;
    for (const auto& entry : deviations) {
        const double deviation = std::invoke(project, entry);
        sum += deviation;
        sumOfSquares += deviation * deviation;
    }
    return (clusterCount - 1) / clusterCount * (sumOfSquares - sum * sum / clusterCount);
}

/// The variance of a contrast of reader means has a term for each set and one covariance term that they share:
/// Cov2 for one set, and Cov2(first) + Cov2(second) - 2 Cov(first, second) for two. The mean covariance of distinct
/// readers follows from the variance of their sum, so no covariance matrix is formed.
MrmcEstimate estimateContrast(std::span<const ReaderSet> sets, ReaderEffect effect) {
    std::vector<bool> hasData;
    for (const ReaderSet& set : sets) {
        if (set.readers.empty())
            return {{std::nullopt, Gap::NoConditions}};
        if (set.readers.size() == 1)
            effect = ReaderEffect::Fixed;
        for (const Jackknife& reader : set.readers) {
            for (const Jackknife::Deviation& deviation : reader.deviations) {
                hasData.resize(std::max(hasData.size(), deviation.cluster + 1));
                hasData[deviation.cluster] = true;
            }
        }
    }
    const auto clusterCount = static_cast<double>(std::ranges::count(hasData, true));

    double value = 0;
    double readerVariance = 0;
    double errorVariance = 0;
    double satterthwaiteSum = 0;
    std::vector<double> contrast(hasData.size());
    for (const auto& [readers, sign] : sets) {
        const auto readerCount = static_cast<double>(readers.size());
        double mean = 0;
        for (const Jackknife& reader : readers)
            mean += reader.value / readerCount;
        value += sign * mean;
        double sumOfSquares = 0;
        double meanVariance = 0;
        for (const Jackknife& reader : readers) {
            sumOfSquares += (reader.value - mean) * (reader.value - mean);
            meanVariance +=
                getJackknifeVariance(reader.deviations, clusterCount, &Jackknife::Deviation::value) / readerCount;
        }
        const std::vector<double> sums = sumDeviations(readers, hasData.size());
        for (std::size_t cluster = 0; cluster < sums.size(); ++cluster)
            contrast[cluster] += sign * sums[cluster] / readerCount;
        if (readers.size() == 1)
            continue;
        const double covariance =
            (getJackknifeVariance(sums, clusterCount) - readerCount * meanVariance) / (readerCount * (readerCount - 1));
        errorVariance += (meanVariance - covariance) / readerCount;
        const double meanSquare = sumOfSquares / (readerCount - 1) / readerCount;
        readerVariance += meanSquare;
        satterthwaiteSum += meanSquare * meanSquare / (readerCount - 1);
    }
    const double covarianceTerm = getJackknifeVariance(contrast, clusterCount) - errorVariance;
    const bool isRandom = effect == ReaderEffect::Random;
    // Hillis constrains the covariance term to be non-negative; with fixed readers it has the weight (r - 1) / r.
    const double fixedWeight = 1 - 1 / static_cast<double>(sets.front().readers.size());
    const double fixedVariance =
        errorVariance + covarianceTerm + (sets.size() == 1 ? fixedWeight * std::max(-covarianceTerm, 0.0) : 0);
    const double variance = isRandom ? readerVariance + std::max(covarianceTerm, 0.0) : fixedVariance;
    if (!(variance > 1e-24) || std::isnan(covarianceTerm))
        return {{value, Gap::NoVariance}};

    MrmcTest test{std::sqrt(variance),
                  isRandom ? variance * variance / satterthwaiteSum : std::numeric_limits<double>::infinity(),
                  value * value / variance, 0, effect};
    test.pValue = 2 * getUpperTailProbability(std::sqrt(test.fStatistic), test.degreesOfFreedom);
    const double halfWidth = getStudentQuantile(0.975, test.degreesOfFreedom) * test.standardError;
    return {{value, Gap::None, Interval{value - halfWidth, value + halfWidth}}, test};
}

} // namespace

MrmcEstimate estimateReaderMean(std::span<const Jackknife> readers, ReaderEffect effect) {
    return estimateContrast(std::array{ReaderSet{readers}}, effect);
}

MrmcEstimate estimateNestedDifference(std::span<const Jackknife> first, std::span<const Jackknife> second,
                                      ReaderEffect effect) {
    return estimateContrast(std::array{ReaderSet{first}, ReaderSet{second, -1}}, effect);
}

} // namespace pantomo
