#include "core/stats/estimate.h"

#include "core/base/message.h"

#include <algorithm>
#include <cmath>

namespace pantomo {
namespace {

/// The 2.5th percentile, interpolated between order statistics as R and NumPy do by default.
double lowerLimit(const std::vector<double>& values) {
    const double place = 0.025 * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    const std::size_t needed = std::min(below + 2, values.size());
    // A study has hundreds of intervals, so only the tail is sorted. Dealt into as many piles as values are needed,
    // the largest of the piles' minima has at least that many values at or below it.
    std::vector<double> minima(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(needed));
    for (std::size_t start = needed; start + needed <= values.size(); start += needed)
        for (std::size_t pile = 0; pile < needed; ++pile)
            minima[pile] = std::min(minima[pile], values[start + pile]);
    const double bound = std::ranges::max(minima);
    std::vector<double> tail(values.size() + 1);
    std::size_t size = 0;
    for (const double value : values) {
        tail[size] = value;
        size += value < bound ? 1 : 0;
    }
    tail.resize(size);
    tail.resize(std::max(size, needed), bound);
    const auto above = tail.begin() + static_cast<std::ptrdiff_t>(needed - 1);
    std::ranges::nth_element(tail, above);
    return std::lerp(*std::max_element(tail.begin(), tail.begin() + static_cast<std::ptrdiff_t>(below + 1)), *above,
                     place - static_cast<double>(below));
}

} // namespace

std::string describe(Gap gap) {
    switch (gap) {
    case Gap::None:
        return {};
    case Gap::NoAnswers:
        return message("no answers");
    case Gap::NoReference:
        return message("no reference on the answered cases");
    case Gap::OneClass:
        return message("the reference has one class");
    case Gap::OneCategory:
        return message("only one category was used");
    case Gap::NoPairs:
        return message("no case has two answers");
    case Gap::NoConditions:
        return message("nothing could be scored");
    case Gap::NoScores:
        return message("no confidence ratings or probabilities");
    case Gap::NoVariance:
        return message("too few patients to estimate the variance");
    }
    return {};
}

Estimate negate(Estimate estimate) {
    if (estimate.value)
        estimate.value = -*estimate.value;
    if (estimate.interval)
        estimate.interval = Interval{-estimate.interval->high, -estimate.interval->low};
    return estimate;
}

Estimate estimateFrom(const Samples& samples, Gap gap) {
    if (std::isnan(samples.front()))
        return {std::nullopt, gap};
    Estimate estimate{samples.front()};
    std::vector<double> resamples(samples.begin() + 1, samples.end());
    estimate.undefinedResamples =
        static_cast<int>(std::erase_if(resamples, [](double value) { return std::isnan(value); }));
    if (resamples.empty())
        return estimate;
    const double low = lowerLimit(resamples);
    std::ranges::transform(resamples, resamples.begin(), std::negate());
    estimate.interval = {low, 0 - lowerLimit(resamples)}; // a plain minus would turn 0 into -0
    return estimate;
}

void SampleMean::add(const Samples& samples) {
    for (std::size_t index = 0; index < sums_.size(); ++index) {
        const bool missing = std::isnan(samples[index]);
        sums_[index] += missing ? 0 : samples[index];
        weights_[index] += missing ? 0.0 : 1.0;
    }
}

void SampleMean::add(const Samples& samples, const Samples& weights) {
    for (std::size_t index = 0; index < sums_.size(); ++index) {
        const bool missing = std::isnan(samples[index]);
        const double weight = weights[index];
        sums_[index] += missing ? 0 : samples[index] * weight;
        weights_[index] += missing ? 0 : weight;
    }
}

Samples SampleMean::result() const {
    Samples means(sums_.size());
    for (std::size_t index = 0; index < sums_.size(); ++index)
        means[index] = sums_[index] / weights_[index];
    return means;
}

} // namespace pantomo
