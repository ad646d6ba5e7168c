#pragma once

#include "core/stats/regression.h"
#include "core/stats/reliability.h"
#include "core/stats/scoreboard.h"

namespace pantomo {

struct ConditionFigures {
    int referencePositives = 0; ///< by the majority of all experts
    int ties = 0;
    int frequency = 0; ///< positive cases by the labels where there are any, else by the majority
    Reliability reliability;
};

/// One group's MCC across the conditions, explained by their kappa and their frequency.
struct Trends {
    Group group = Group::Model;          ///< the model if there is one, else the students, else the experts
    std::string name;                    ///< of that cohort: the first model, or the baseline arm
    std::vector<std::size_t> conditions; ///< those with an MCC and a kappa
    std::optional<LinearFit> onKappa;
    std::optional<LinearFit> onFrequency;
    std::optional<LinearFit> onBoth; ///< kappa first
};

/// Counted over cases and conditions.
struct Completeness {
    std::int64_t decided = 0;
    std::int64_t cannotAssess = 0;
    std::int64_t unanswered = 0;
};

/// The figures of a study, apart from the checks in checks.h.
struct Figures {
    std::array<Scoreboard, standardCount> boards;
    std::vector<ConditionFigures> conditions;
    std::vector<PairAgreement> pairs;   ///< every two scored raters with a case in common, once
    std::vector<PairAgreement> repeats; ///< every rater who read a case twice
    Trends trends;
    std::vector<Completeness> completeness; ///< by rater
    bool complete = false;                  ///< there are people, and they have all answered everything

    const Scoreboard& against(Standard standard) const { return boards[static_cast<std::size_t>(standard)]; }
};

/// A pure function: the same ratings and plan give the same figures, on any thread.
Figures computeFigures(const Ratings& ratings, const AnalysisPlan& plan, const Progress& progress = noProgress);

} // namespace pantomo
