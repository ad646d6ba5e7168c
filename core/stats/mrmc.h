#pragma once

#include "core/stats/cohort.h"
#include "core/stats/obuchowski_rockette.h"

namespace pantomo {

/// A multi-reader multi-case comparison of two cohorts on one metric.
struct MrmcComparison {
    Cohort first;
    Cohort second;
    Metric metric = Metric::Mcc;
    std::optional<std::size_t> condition; ///< empty for each reader's mean over `conditions`
    std::vector<std::size_t> conditions;  ///< those on which both were scored
    std::size_t readerCount = 0;          ///< the people who enter it
    MrmcEstimate firstMean;
    MrmcEstimate secondMean;
    MrmcEstimate difference;
};

/// Every scored rater's jackknife of one metric, from which any two cohorts can be compared. It refers to the ratings,
/// which must outlive it.
class MrmcAnalysis {
public:
    MrmcAnalysis(const Ratings& ratings, const AnalysisPlan& plan, Standard standard, Metric metric);

    /// Readers are paired across arms, and each is paired with a model. Two groups of people are independent.
    MrmcComparison compare(const Cohort& first, const Cohort& second, std::optional<std::size_t> condition = {}) const;

private:
    void comparePaired(MrmcComparison& result, const std::vector<std::pair<std::size_t, std::size_t>>& pairs,
                       const std::vector<std::size_t>& conditions) const;
    void compareNested(MrmcComparison& result, const std::vector<std::size_t>& conditions) const;

    const Ratings& ratings_;
    Metric metric_;
    ReaderEffect effect_;
    std::size_t conditionCount_;
    std::vector<std::vector<Jackknife>> jackknives_; ///< by rater and condition
};

} // namespace pantomo
