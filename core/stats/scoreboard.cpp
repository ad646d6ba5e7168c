#include "core/stats/scoreboard.h"

#include "core/stats/reference.h"

#include <algorithm>
#include <cmath>

namespace pantomo {
namespace {

using ReferenceChanges = std::vector<ReferenceChange>;
/// Sensitivity, specificity, PPV and NPV.
using RateSamples = std::array<Samples, 4>;

RateSamples sampleRates(const ResampledTable& table, bool withResamples) {
    const auto sample = [&](auto rate) {
        return withResamples ? table.evaluate(rate) : Samples{rate(table.observed())};
    };
    return {sample([](const Confusion& c) { return c.truePositives / c.positives(); }),
            sample([](const Confusion& c) { return c.trueNegatives / c.negatives(); }),
            sample([](const Confusion& c) { return c.truePositives / (c.truePositives + c.falsePositives); }),
            sample([](const Confusion& c) { return c.trueNegatives / (c.trueNegatives + c.falseNegatives); })};
}

DiagnosticRates estimateRates(const RateSamples& samples, bool hasCases) {
    const auto estimate = [&](std::size_t index, Gap gap) {
        return estimateFrom(samples[index], hasCases ? gap : Gap::NoConditions);
    };
    return {estimate(0, Gap::OneClass), estimate(1, Gap::OneClass), estimate(2, Gap::OneCategory),
            estimate(3, Gap::OneCategory)};
}

/// One reader's rates. Every resample of a rate of 0 or 1 has that same value, so such a rate gets the Clopper-Pearson
/// interval instead of one without width.
DiagnosticRates estimateReaderRates(const ResampledTable& table, bool withResamples) {
    const Confusion& counts = table.observed();
    DiagnosticRates rates = estimateRates(sampleRates(table, withResamples), counts.total() > 0);
    for (const auto& [rate, caseCount] : {std::pair(&rates.sensitivity, counts.positives()),
                                          {&rates.specificity, counts.negatives()},
                                          {&rates.ppv, counts.truePositives + counts.falsePositives},
                                          {&rates.npv, counts.trueNegatives + counts.falseNegatives}}) {
        if (!rate->interval || (rate->value != 0 && rate->value != 1))
            continue;
        const double limit = std::pow(0.025, 1 / caseCount);
        rate->interval = rate->value == 1 ? Interval{limit, 1} : Interval{0, 1 - limit};
        rate->undefinedResamples = 0;
    }
    return rates;
}

/// Holds every reader's MCC in every resample until the means and differences have been taken.
class Scorer {
public:
    Scorer(const Ratings& ratings, Standard standard, const Resampling& resampling)
        : ratings_(ratings), standard_(standard), resampling_(resampling), readerIndices_(ratings.raters().size()),
          mcc_(ratings.raters().size()), pooledTables_(ratings.raters().size(), ResampledTable(resampling)) {
        for (const Group group : {Group::Expert, Group::Student, Group::Model}) {
            for (const std::size_t rater : ratings.members(group)) {
                readerIndices_[rater] = board_.readers.size();
                board_.readers.push_back({rater});
            }
        }
    }

    void scoreCondition(const AnalysisPlan& plan, std::size_t condition);
    Scoreboard finish();

private:
    void score(ReaderScores& scores, std::size_t condition, const Reference& base,
               std::span<const ReferenceChanges> panels);
    int countTies(std::size_t rater, AnswerColumn answers, const Reference& reference) const;
    Samples getMeanMcc(std::size_t rater) const;
    GroupScores scoreCohort(const Cohort& cohort) const;
    Difference compare(const Cohort& first, const Cohort& second) const;
    bool hasRateIntervals() const { return standard_ != Standard::LikeForLike; }

    const Ratings& ratings_;
    Standard standard_;
    const Resampling& resampling_;
    Scoreboard board_;
    std::vector<std::size_t> readerIndices_;   ///< into board_.readers, by rater
    std::vector<std::vector<Samples>> mcc_;    ///< by rater and condition
    std::vector<ResampledTable> pooledTables_; ///< by rater
};

void Scorer::scoreCondition(const AnalysisPlan& plan, std::size_t condition) {
    const std::vector<ReferenceChanges> unchanged(1);
    if (standard_ == Standard::Labels) {
        const Reference labels = getLabelReference(ratings_, condition);
        for (ReaderScores& scores : board_.readers)
            score(scores, condition, labels, unchanged);
        return;
    }
    const Panel panel(ratings_, plan, condition);
    std::vector<ReferenceChanges> leaveOneOutPanels;
    for (ReaderScores& scores : board_.readers) {
        if (ratings_.raters()[scores.rater].group == Group::Expert) { // they precede all other readers
            std::array ownPanel = {panel.getChangesWithout(scores.rater)};
            score(scores, condition, panel.majority(), ownPanel);
            if (std::ranges::contains(panel.getVoters(), scores.rater))
                leaveOneOutPanels.push_back(std::move(ownPanel.front()));
        } else {
            score(scores, condition, panel.majority(),
                  standard_ == Standard::LikeForLike ? leaveOneOutPanels : unchanged);
        }
    }
}

int Scorer::countTies(std::size_t rater, AnswerColumn answers, const Reference& reference) const {
    if (!ratings_.isSparse(rater))
        return reference.tiesOf(answers);
    return static_cast<int>(std::ranges::count_if(ratings_.getCaseIndices(rater), [&](std::size_t item) {
        return reference.tied[item] != 0 && isDecided(answers[item]);
    }));
}

/// Each panel is `base` with its changes. The table against `base` is counted once and then only updated.
void Scorer::score(ReaderScores& scores, std::size_t condition, const Reference& base,
                   std::span<const ReferenceChanges> panels) {
    const AnswerColumn answers = ratings_.answers(scores.rater, condition);
    ResampledTable baseTable(resampling_);
    baseTable.add(answers, base.answers, getCaseSubset(ratings_, scores.rater));
    const int baseTieCount = countTies(scores.rater, answers, base);

    ConditionScore result;
    SampleMean meanMcc(resampling_.size());
    ResampledTable total(resampling_);
    Samples baseMcc;
    for (const ReferenceChanges& changes : panels) {
        result.ties += baseTieCount;
        bool isAffected = false;
        for (const ReferenceChange& change : changes) {
            if (isDecided(answers[change.item])) {
                isAffected = true;
                result.ties += (change.tied ? 1 : 0) - base.tied[change.item];
            }
        }
        if (isAffected) {
            ResampledTable table = baseTable;
            table.applyChanges(answers, base.answers, changes);
            meanMcc.add(table.mcc());
            total.add(table);
        } else {
            if (baseMcc.empty())
                baseMcc = baseTable.mcc();
            meanMcc.add(baseMcc);
            total.add(baseTable);
        }
    }
    result.table = total.observed();
    Gap gap = Gap::OneClass;
    if (result.table.total() == 0)
        gap = std::ranges::any_of(ratings_.getCaseIndices(scores.rater),
                                  [&](auto item) { return isDecided(answers[item]); })
                  ? Gap::NoReference
                  : Gap::NoAnswers;
    result.mcc = estimateFrom(mcc_[scores.rater].emplace_back(meanMcc.result()), gap);
    result.rates = estimateReaderRates(total, hasRateIntervals());
    pooledTables_[scores.rater].add(total);
    scores.conditionsScored += result.mcc.value ? 1 : 0;
    scores.table += result.table;
    scores.ties += result.ties;
    scores.byCondition.push_back(result);
}

Samples Scorer::getMeanMcc(std::size_t rater) const {
    SampleMean mean(resampling_.size());
    for (const Samples& samples : mcc_[rater])
        mean.add(samples);
    return mean.result();
}

GroupScores Scorer::scoreCohort(const Cohort& cohort) const {
    GroupScores scores{cohort};
    for (std::size_t condition = 0; condition < ratings_.conditions().size(); ++condition) {
        SampleMean mean(resampling_.size());
        Gap gap = Gap::NoAnswers;
        for (const std::size_t rater : cohort.raters) {
            mean.add(mcc_[rater][condition], resampling_.raterWeights(rater));
            gap = std::max(gap, board_.readers[readerIndices_[rater]].byCondition[condition].mcc.gap);
        }
        scores.byCondition.push_back(estimateFrom(mean.result(), gap));
    }
    SampleMean mean(resampling_.size());
    std::vector<SampleMean> rateMeans(4, SampleMean(hasRateIntervals() ? resampling_.size() : 1));
    bool hasCases = false;
    for (const std::size_t rater : cohort.raters) {
        mean.add(getMeanMcc(rater), resampling_.raterWeights(rater));
        const RateSamples rates = sampleRates(pooledTables_[rater], hasRateIntervals());
        for (std::size_t index = 0; index < rates.size(); ++index)
            rateMeans[index].add(rates[index], resampling_.raterWeights(rater));
        hasCases = hasCases || pooledTables_[rater].observed().total() > 0;
    }
    scores.mean = estimateFrom(mean.result(), Gap::NoConditions);
    scores.rates = estimateRates(
        {rateMeans[0].result(), rateMeans[1].result(), rateMeans[2].result(), rateMeans[3].result()}, hasCases);
    if (cohort.raters.size() == 1)
        scores.rates = board_.readers[readerIndices_[cohort.raters.front()]].rates;
    return scores;
}

Difference Scorer::compare(const Cohort& first, const Cohort& second) const {
    std::vector<std::pair<std::size_t, std::size_t>> pairs = matchReaders(ratings_, first, second);
    const bool isWithinReader = !pairs.empty();
    if (!isWithinReader)
        for (const std::size_t one : first.raters)
            for (const std::size_t other : second.raters)
                if (one != other)
                    pairs.emplace_back(one, other);

    const std::size_t size = resampling_.size();
    std::vector<bool> used(ratings_.conditions().size());
    SampleMean overall(size);
    SampleMean firstMean(1);
    Samples scratch(size);
    for (const auto& [one, other] : pairs) {
        SampleMean pair(size);
        SampleMean own(1);
        for (std::size_t condition = 0; condition < used.size(); ++condition) {
            std::ranges::transform(mcc_[one][condition], mcc_[other][condition], scratch.begin(), std::minus());
            if (std::isnan(scratch.front()))
                continue;
            used[condition] = true;
            pair.add(scratch);
            own.add(mcc_[one][condition]);
        }
        scratch = resampling_.raterWeights(one);
        if (!isWithinReader)
            std::ranges::transform(scratch, resampling_.raterWeights(other), scratch.begin(), std::multiplies());
        overall.add(pair.result(), scratch);
        firstMean.add(own.result());
    }
    Difference result{first, second};
    for (std::size_t condition = 0; condition < used.size(); ++condition)
        if (used[condition])
            result.conditions.push_back(condition);
    result.difference = estimateFrom(overall.result(), Gap::NoConditions);
    result.firstMean = ifDefined(firstMean.result().front());
    if (result.firstMean)
        result.secondMean = *result.firstMean - *result.difference.value;
    return result;
}

Scoreboard Scorer::finish() {
    for (ReaderScores& scores : board_.readers) {
        scores.mean = estimateFrom(getMeanMcc(scores.rater), Gap::NoConditions);
        scores.rates = estimateReaderRates(pooledTables_[scores.rater], hasRateIntervals());
    }
    for (const Cohort& cohort : listCohorts(ratings_))
        board_.groups.push_back(scoreCohort(cohort));
    for (std::size_t first = board_.groups.size(); first-- > 0;)
        for (std::size_t second = first; second-- > 0;)
            board_.differences.push_back(compare(board_.groups[first], board_.groups[second]));
    return std::move(board_);
}

} // namespace

const GroupScores* Scoreboard::group(Group expected, std::string_view name) const {
    const auto index = findCohort(std::vector<Cohort>(groups.begin(), groups.end()), expected, name);
    return index ? &groups[*index] : nullptr;
}

const ReaderScores& Scoreboard::getReader(std::size_t rater) const {
    return *std::ranges::find(readers, rater, &ReaderScores::rater);
}

std::optional<Difference> Scoreboard::difference(Group first, Group second, std::string_view firstName,
                                                 std::string_view secondName) const {
    const GroupScores* const one = group(first, firstName);
    const GroupScores* const other = group(second, secondName);
    if (one == nullptr || other == nullptr)
        return std::nullopt;
    for (Difference found : differences) {
        if (found.first.raters == other->raters && found.second.raters == one->raters) {
            std::swap(found.first, found.second);
            std::swap(found.firstMean, found.secondMean);
            found.difference = negate(found.difference);
        }
        if (found.first.raters == one->raters && found.second.raters == other->raters)
            return found;
    }
    return std::nullopt;
}

Scoreboard scoreReaders(const Ratings& ratings, const AnalysisPlan& plan, Standard standard,
                        const Resampling& resampling, const Progress& progress) {
    if (standard == Standard::Labels && !ratings.firstMember(Group::Report))
        return {};
    Scorer scorer(ratings, standard, resampling);
    for (std::size_t condition = 0; condition < ratings.conditions().size(); ++condition) {
        progress(condition, ratings.conditions().size());
        scorer.scoreCondition(plan, condition);
    }
    return scorer.finish();
}

} // namespace pantomo
