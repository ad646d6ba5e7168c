#include "core/stats/power.h"

#include "core/base/message.h"
#include "core/base/random.h"
#include "core/stats/distributions.h"
#include "core/stats/primary.h"

#include <algorithm>

namespace pantomo {
namespace {

// Roe and Metz's variance components for highly correlated ratings. They sum to 1.
constexpr double caseVariance = 0.3;
constexpr double armByCaseVariance = 0.3;
constexpr double readerByCaseVariance = 0.2;
constexpr double residualVariance = 0.2;
/// The sensitivity or specificity that the primary metric leaves open.
constexpr double defaultRate = 0.85;

/// The equal sensitivity and specificity that give `mcc` at `prevalence`.
double findRateForMcc(double mcc, double prevalence) {
    double low = 0;
    double high = 1;
    for (int iteration = 0; iteration < 50; ++iteration) {
        const double rate = (low + high) / 2;
        const Confusion table{1e6 * prevalence * rate, 1e6 * (1 - prevalence) * (1 - rate),
                              1e6 * prevalence * (1 - rate), 1e6 * (1 - prevalence) * rate};
        (matthews(table) < mcc ? low : high) = rate;
    }
    return low;
}

/// The mean latent ratings of negative and positive cases at which a cohort's mean `metric` is `value`. A rating above
/// 0 is "present".
std::array<double, 2> getLatentMeans(Metric metric, double value, double prevalence, double variance) {
    const auto toLatent = [&](double rate) { return getNormalQuantile(rate) * std::sqrt(variance); };
    if (metric == Metric::Sensitivity)
        return {-toLatent(defaultRate), toLatent(value)};
    if (metric == Metric::Specificity)
        return {-toLatent(value), toLatent(defaultRate)};
    const double mean =
        metric == Metric::Auc ? toLatent(value) / std::numbers::sqrt2 : toLatent(findRateForMcc(value, prevalence));
    return {-mean, mean};
}

std::vector<double> drawEffects(Random& random, std::size_t count, double variance) {
    std::vector<double> effects(count);
    for (double& effect : effects)
        effect = random.normal(0, std::sqrt(variance));
    return effects;
}

/// The second cohort, then the first, then the labels.
std::vector<Rater> makeMrmcRaters(int readerCount, const PrimaryComparison& primary) {
    std::vector<Rater> raters;
    const bool hasArms = primary.first == primary.second && isPerson(primary.first);
    for (const Group group : {primary.second, primary.first}) {
        const std::string side = raters.empty() ? "1" : "2";
        if (group == Group::Model)
            raters.push_back({"Model " + side, group, true});
        else
            for (int number = 1; number <= readerCount; ++number)
                raters.push_back({groupIds()[static_cast<std::size_t>(group)] + ' ' + std::to_string(number), group,
                                  true, false, hasArms ? side : ""});
    }
    raters.push_back({"Labels", Group::Report, true});
    return raters;
}

} // namespace

void validate(const MrmcDesign& design, Metric metric) {
    if (design.readerCount < 1 || design.readerCount > 120)
        throw Error("the number of readers must be from 1 to 120");
    if (design.caseCount < 4 || design.caseCount > 100'000 || design.casesPerPatient < 1)
        throw Error("the number of cases must be from 4 to 100000, with at least 1 for each patient");
    if (!(design.prevalence > 0 && design.prevalence < 1))
        throw Error("the prevalence must be above 0 and below 1");
    for (const double value : {design.baseline, design.baseline + design.difference})
        if (!(value > 0 && value < 1))
            throw Error("%1 must be above 0 and below 1 in both groups, but is %2", describe(metric), value);
    if (!(design.readerVariance >= 0))
        throw Error("the reader variance cannot be negative");
}

Ratings simulateMrmcRatings(const MrmcDesign& design, const PrimaryComparison& primary, std::uint64_t seed) {
    const auto caseCount = static_cast<std::size_t>(design.caseCount);
    std::vector<RatedCase> cases(caseCount);
    for (std::size_t item = 0; item < caseCount; ++item)
        cases[item] = {'c' + std::to_string(item + 1), 'p' + std::to_string(item / design.casesPerPatient + 1)};
    Ratings ratings(std::move(cases), makeMrmcRaters(design.readerCount, primary), {"condition"});
    const std::size_t labels = ratings.raters().size() - 1;

    Random random(seed);
    const auto drawCaseEffects = [&](double variance) {
        std::vector<double> effects = drawEffects(random, caseCount, variance / 2);
        const std::vector<double> patientEffects = drawEffects(random, caseCount, variance / 2);
        for (std::size_t item = 0; item < caseCount; ++item)
            effects[item] += patientEffects[item / design.casesPerPatient];
        return effects;
    };
    std::vector<std::size_t> truth(caseCount);
    std::fill_n(truth.begin(), std::lround(design.prevalence * design.caseCount), 1);
    random.shuffle(truth);
    for (std::size_t item = 0; item < caseCount; ++item)
        ratings.setAnswer(labels, 0, item, toAnswer(truth[item] == 1));
    const std::vector<double> caseEffects = drawCaseEffects(caseVariance);

    std::map<std::string, std::array<std::vector<double>, 2>> personEffects; // by class, and by case
    std::size_t rater = 0;
    for (const bool isFirst : {false, true}) {
        const bool isHuman = isPerson(isFirst ? primary.first : primary.second);
        const double readerVariance = isHuman ? design.readerVariance : 0;
        const std::array means = getLatentMeans(primary.metric, design.baseline + (isFirst ? design.difference : 0),
                                                design.prevalence, 1 + 2 * readerVariance);
        const std::vector<double> armEffects = drawCaseEffects(armByCaseVariance);
        for (int index = 0; index < (isHuman ? design.readerCount : 1); ++index, ++rater) {
            auto& [classEffects, readerByCase] = personEffects[ratings.raters()[rater].name];
            if (classEffects.empty()) {
                classEffects = drawEffects(random, 2, readerVariance);
                readerByCase = drawEffects(random, caseCount, readerByCaseVariance);
            }
            const std::vector<double> interaction = drawEffects(random, 2, readerVariance);
            for (std::size_t item = 0; item < caseCount; ++item) {
                const double rating = means[truth[item]] + classEffects[truth[item]] + interaction[truth[item]] +
                                      caseEffects[item] + armEffects[item] + readerByCase[item] +
                                      random.normal(0, std::sqrt(residualVariance));
                ratings.setAnswer(rater, 0, item, toAnswer(rating > 0));
                ratings.setConfidence(rater, 0, item, rating);
            }
        }
    }
    return ratings;
}

PowerEstimate estimatePower(const MrmcDesign& design, const AnalysisPlan& plan, int studyCount,
                            const Progress& progress) {
    const PrimaryComparison& primary = plan.primary.value();
    validate(design, primary.metric);
    PowerEstimate result;
    std::vector<double> halfWidths;
    for (int study = 0; study < studyCount; ++study) {
        progress(study, studyCount);
        const Ratings ratings = simulateMrmcRatings(design, primary, Random(plan.seed, study).next());
        std::vector<Cohort> cohorts = listCohorts(ratings);
        if (!std::ranges::contains(cohorts.front().raters, 0)) // rater 0 belongs to the second cohort
            std::swap(cohorts.front(), cohorts.back());
        const MrmcEstimate difference = MrmcAnalysis(ratings, plan, Standard::Labels, primary.metric)
                                            .compare(cohorts.back(), cohorts.front())
                                            .difference;
        if (!difference.test || !difference.interval)
            continue;
        const auto [low, high] = *difference.interval;
        result.power += low > -primary.margin ? 1 : 0;
        result.rejectionRate += difference.test->pValue < 0.05 ? 1 : 0;
        result.coverage += low <= design.difference && design.difference <= high ? 1 : 0;
        halfWidths.push_back((high - low) / 2);
    }
    for (double* fraction : {&result.power, &result.rejectionRate, &result.coverage})
        *fraction /= studyCount;
    std::ranges::sort(halfWidths);
    if (!halfWidths.empty())
        result.medianHalfWidth = halfWidths[halfWidths.size() / 2];
    return result;
}

} // namespace pantomo
