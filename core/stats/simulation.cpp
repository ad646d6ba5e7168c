#include "core/stats/simulation.h"

#include "core/base/random.h"
#include "core/domain/stored_text.h"
#include "core/stats/figures.h"
#include "core/stats/patients.h"
#include "core/stats/power.h"

#include <algorithm>
#include <utility>

namespace pantomo {
namespace {

constexpr Accuracy labelAccuracy{0.8, 0.98};

Accuracy& accuracyOf(SimulatedDesign& design, Group group) {
    return group == Group::Expert ? design.expert : group == Group::Student ? design.student : design.model;
}

std::vector<Rater> ratersOf(const SimulatedDesign& design) {
    std::vector<Rater> raters;
    for (int number = 1; number <= design.experts; ++number)
        raters.push_back({storedText("Expert %1", number), Group::Expert, true});
    for (int number = 1; number <= design.students; ++number)
        raters.push_back({storedText("Student %1", number), Group::Student, true});
    if (design.modelConditions > 0)
        raters.push_back({"Model", Group::Model, true});
    raters.push_back({"Labels", Group::Report, true});
    return raters;
}

double shifted(double rate, double logOdds) {
    return 1 / (1 + (1 - rate) / rate * std::exp(-logOdds));
}

/// A superiority claim (margin 0) is planned for a true difference of 0.05, and non-inferiority for none.
MrmcDesign toMrmcDesign(const SimulatedDesign& design, const PrimaryComparison& primary) {
    const bool hasStudents = primary.first == Group::Student || primary.second == Group::Student;
    return {.readerCount = std::clamp(hasStudents ? design.students : design.experts, 1, 120),
            .caseCount = std::max(design.cases, 4),
            .prevalence = std::clamp(design.prevalence, 0.01, 0.99),
            .baseline = primary.metric == Metric::Mcc ? 0.6 : 0.8,
            .difference = primary.margin == 0 ? 0.05 : 0};
}

class HalfWidths {
public:
    void add(const Estimate& estimate) {
        if (estimate.interval)
            values_.push_back((estimate.interval->high - estimate.interval->low) / 2);
    }
    std::optional<double> median() {
        std::ranges::sort(values_);
        return values_.empty() ? std::nullopt : std::optional(values_[values_.size() / 2]);
    }

private:
    std::vector<double> values_;
};

} // namespace

Ratings simulateRatings(const SimulatedDesign& design, std::uint64_t seed) {
    std::vector<RatedCase> cases(design.cases);
    for (std::size_t item = 0; item < cases.size(); ++item)
        cases[item].name = "c" + std::to_string(item + 1);
    std::vector<std::string> conditions(design.conditions);
    for (std::size_t condition = 0; condition < conditions.size(); ++condition)
        conditions[condition] = "condition_" + std::to_string(condition + 1);
    Ratings ratings(std::move(cases), ratersOf(design), std::move(conditions));

    SimulatedDesign rates = design;
    for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater) {
        const Group group = ratings.raters()[rater].group;
        Random random(seed, rater + 1);
        Accuracy accuracy = group == Group::Report ? labelAccuracy : accuracyOf(rates, group);
        if (isPerson(group))
            accuracy = {shifted(accuracy.sensitivity, random.normal(0, design.readerSpread)),
                        shifted(accuracy.specificity, random.normal(0, design.readerSpread))};
        Random truth(seed);
        const int answered =
            group == Group::Model ? std::min(design.modelConditions, design.conditions) : design.conditions;
        for (int condition = 0; condition < answered; ++condition) {
            for (int item = 0; item < design.cases; ++item) {
                const double rate = truth.chance(design.prevalence) ? accuracy.sensitivity : 1 - accuracy.specificity;
                const double draw = random.uniform();
                ratings.setAnswer(rater, condition, item, toAnswer(draw < rate));
                if (group == Group::Model) // above one half exactly when it answers yes
                    ratings.setProbability(rater, condition, item,
                                           rate * (1 - draw) / (rate * (1 - draw) + (1 - rate) * draw));
            }
        }
    }
    return ratings;
}

namespace {

ExpectedPrecision simulatePrecision(SimulatedDesign design, const AnalysisPlan& plan, const Progress& progress) {
    constexpr int studies = 40;
    if (plan.primary)
        accuracyOf(design, plan.primary->first) = accuracyOf(design, plan.primary->second);
    const Standard standard = plan.primary ? plan.primary->standard : Standard::Majority;
    std::array<HalfWidths, 5> widths;
    auto& [conditionMcc, readerMean, groupMean, kappa, difference] = widths;
    int shown = 0;
    for (int study = 0; study < studies; ++study) {
        const Progress within = [&](std::size_t, std::size_t) { progress(study, studies); };
        const Figures figures = computeFigures(simulateRatings(design, Random(plan.seed, study).next()), plan, within);
        const Scoreboard& board = figures.against(standard);
        for (const ReaderScores& reader : board.readers) {
            readerMean.add(reader.mean);
            for (const ConditionScore& score : reader.byCondition)
                conditionMcc.add(score.mcc);
        }
        for (const GroupScores& group : board.groups)
            if (isPerson(group.group))
                groupMean.add(group.mean);
        for (const ConditionFigures& condition : figures.conditions)
            kappa.add(condition.reliability.fleissKappa);
        if (const auto found =
                plan.primary ? board.difference(plan.primary->first, plan.primary->second) : std::nullopt) {
            difference.add(found->difference);
            shown += std::cmp_greater_equal(design.cases, enoughPatients) && found->difference.interval &&
                             found->difference.interval->low > -plan.primary->margin
                         ? 1
                         : 0;
        }
    }
    return {conditionMcc.median(), readerMean.median(),
            groupMean.median(),    kappa.median(),
            difference.median(),   difference.median() ? std::optional(1.0 * shown / studies) : std::nullopt};
}

} // namespace

ExpectedPrecision expectPrecision(SimulatedDesign design, AnalysisPlan plan, const Progress& progress) {
    plan.resamples = 200;
    validate(plan);
    if (plan.primary && (plan.primary->usesObuchowskiRockette() || plan.primary->first == plan.primary->second)) {
        const MrmcDesign mrmcDesign = toMrmcDesign(design, *plan.primary);
        const PowerEstimate power = estimatePower(mrmcDesign, plan, 200, progress);
        plan.primary.reset();
        ExpectedPrecision precision = simulatePrecision(design, plan, progress);
        precision.primaryDifference = power.medianHalfWidth;
        precision.chanceOfNonInferiority = power.medianHalfWidth ? std::optional(power.power) : std::nullopt;
        precision.assumedDifference = mrmcDesign.difference;
        precision.isSingleCondition = true;
        return precision;
    }
    return simulatePrecision(design, plan, progress);
}

} // namespace pantomo
