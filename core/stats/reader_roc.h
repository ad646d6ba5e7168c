#pragma once

#include "core/base/progress.h"
#include "core/stats/cohort.h"
#include "core/stats/reference.h"
#include "core/stats/resampling.h"
#include "core/stats/roc.h"

namespace pantomo {

struct ScoredCase : ReferencedCase {
    double score = 0;
};

/// Those of `cases` to which the rater gave a confidence rating or a probability, by ascending score.
std::vector<ScoredCase> listScoredCases(const Ratings& ratings, std::size_t rater, std::size_t condition,
                                        std::span<const ReferencedCase> cases);

struct ReaderRoc {
    std::size_t rater = 0;
    Estimate auc; ///< empirical: the Mann-Whitney statistic
    std::vector<RocPoint> points;
};

/// The ROC analysis of one condition.
struct ConditionRoc {
    std::vector<ReaderRoc> readers;   ///< the scored raters who gave confidence ratings or probabilities
    std::vector<Estimate> cohortAucs; ///< in the order of listCohorts(): the mean over each cohort's readers
    std::vector<Estimate> armAucs;    ///< in the order of Ratings::getArms(): the mean over each arm's people
};

ConditionRoc analyseRoc(const Ratings& ratings, const AnalysisPlan& plan, Standard standard, std::size_t condition,
                        const Resampling& resampling);

} // namespace pantomo
