#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pantomo {

/// Why a figure is undefined.
enum class Gap { None, NoAnswers, NoReference, OneClass, OneCategory, NoPairs, NoConditions, NoScores, NoVariance };

std::string describe(Gap gap);

struct Interval {
    double low = 0;
    double high = 0;
};

/// A figure with its 95% interval, or the reason why there is none.
struct Estimate {
    std::optional<double> value;
    Gap gap = Gap::None;
    std::optional<Interval> interval;
    int undefinedResamples = 0;
};

Estimate negate(Estimate estimate);

/// One figure on the study as it is (first), and then on each resample. NaN where it is undefined.
using Samples = std::vector<double>;

/// The percentile interval is taken over the defined resamples. `gap` is the reason if the figure is undefined.
Estimate estimateFrom(const Samples& samples, Gap gap);

/// A weighted mean, resample by resample, of whatever is defined in that resample.
class SampleMean {
public:
    explicit SampleMean(std::size_t size) : sums_(size), weights_(size) {}

    void add(const Samples& samples);
    void add(const Samples& samples, const Samples& weights);
    Samples result() const;

private:
    Samples sums_;
    Samples weights_;
};

} // namespace pantomo
