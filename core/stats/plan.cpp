#include "core/stats/plan.h"

#include "core/base/message.h"

#include <array>

namespace pantomo {

const std::vector<std::string>& tieRuleIds() {
    static const std::vector<std::string> ids = {"leave_out", "present", "absent", "adjudicate"};
    return ids;
}

const std::vector<std::string>& standardIds() {
    static const std::vector<std::string> ids = {"majority", "like_for_like", "labels"};
    return ids;
}

const std::vector<std::string>& getMetricIds() {
    static const std::vector<std::string> ids = {"mcc", "auc", "sensitivity", "specificity", "seconds"};
    return ids;
}

const std::vector<std::string>& getReaderEffectIds() {
    static const std::vector<std::string> ids = {"random", "fixed"};
    return ids;
}

std::string describe(Metric metric) {
    const std::array names = {message("MCC"), message("AUC"), message("Sensitivity"), message("Specificity"),
                              message("Seconds per case")};
    return names.at(static_cast<std::size_t>(metric));
}

std::string describe(TieRule rule) {
    switch (rule) {
    case TieRule::LeaveOut:
        return message("left out");
    case TieRule::Present:
        return message("counted as present");
    case TieRule::Absent:
        return message("counted as absent");
    case TieRule::Adjudicate:
        return message("decided by adjudication, and left out until then");
    }
    return {};
}

std::string describe(Standard standard) {
    switch (standard) {
    case Standard::Majority:
        return message("the experts' majority");
    case Standard::LikeForLike:
        return message("the same leave-one-out panels");
    case Standard::Labels:
        return message("the report or imported labels");
    }
    return {};
}

void validate(const AnalysisPlan& plan) {
    if (plan.quorum < 1 || plan.quorum > static_cast<int>(Ratings::raterLimit))
        throw Error("the quorum must be from 1 to %1 experts", Ratings::raterLimit);
    if (plan.resamples < 0 || plan.resamples > AnalysisPlan::resampleLimit)
        throw Error("the number of resamples must be from 0 to %1", AnalysisPlan::resampleLimit);
    if (!isPerson(plan.kappaGroup))
        throw Error("kappa is taken over the experts or over the students");
    if (const auto& primary = plan.primary) {
        if ((primary->first == primary->second && primary->firstName == primary->secondName) ||
            !isScored(primary->first) || !isScored(primary->second))
            throw Error("the primary comparison needs two different groups, models or arms");
        if (primary->metric == Metric::Seconds)
            throw Error("the primary metric must be MCC, AUC, sensitivity or specificity");
        if (primary->usesObuchowskiRockette() && primary->standard == Standard::LikeForLike)
            throw Error("this primary comparison needs the majority or the labels as its reference standard");
        if (primary->margin < 0 || primary->margin > 1)
            throw Error("the margin must be from 0 to 1");
    }
}

} // namespace pantomo
