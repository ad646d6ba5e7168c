#include "core/stats/resampling.h"

#include "core/base/random.h"
#include "core/stats/patients.h"
#include "core/stats/reference.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace pantomo {
namespace {

constexpr std::size_t trueNegativeCell = 3;
constexpr std::array cellMembers = {&Confusion::truePositives, &Confusion::falsePositives, &Confusion::falseNegatives,
                                    &Confusion::trueNegatives};

/// Both answers must be decided.
std::size_t getCellIndex(Answer reader, Answer reference) {
    return (reader == Answer::Present ? 0 : 2) + (reference == Answer::Present ? 0 : 1);
}

} // namespace

CaseClusters::CaseClusters(const Ratings& ratings) {
    std::map<PatientKey, std::size_t> clusters;
    for (const RatedCase& item : ratings.cases())
        clusters[patientOf(item)] = 0;
    for (auto& [key, index] : clusters)
        index = count++;
    indices.reserve(ratings.cases().size());
    for (const RatedCase& item : ratings.cases())
        indices.push_back(clusters[patientOf(item)]);
}

Resampling::Resampling(const Ratings& ratings, const AnalysisPlan& plan)
    : clusters_(plan.resamples > 0 ? CaseClusters(ratings) : CaseClusters()),
      bootstrap_(clusters_.count, plan.resamples, plan.seed),
      raterWeights_(ratings.raters().size(), Samples(size(), 1)) {
    if (size() == 1)
        return;
    std::vector<std::size_t> allCases(ratings.cases().size());
    std::ranges::iota(allCases, 0);
    caseCounts_ = count(allCases);
    if (plan.readers == ReaderEffect::Random)
        for (const Group group : {Group::Expert, Group::Student})
            drawPeople(ratings, group, plan.seed);
}

std::vector<std::int32_t> Resampling::count(std::span<const std::size_t> items) const {
    if (size() == 1)
        return {static_cast<std::int32_t>(items.size())};
    return bootstrap_.sumWeights(items, clusters_.indices);
}

void Resampling::drawPeople(const Ratings& ratings, Group group, std::uint64_t seed) {
    std::vector<std::vector<std::size_t>> people; // the raters of each person, one for each arm
    for (const std::size_t rater : ratings.members(group)) {
        if (!ratings.hasAnswered(rater))
            continue;
        if (people.empty() || ratings.raters()[people.back().front()].name != ratings.raters()[rater].name)
            people.emplace_back();
        people.back().push_back(rater);
        std::ranges::fill(std::span(raterWeights_[rater]).subspan(1), 0);
    }
    Random random(seed, AnalysisPlan::resampleLimit + 1 + static_cast<std::uint64_t>(group));
    for (std::size_t sample = 1; sample < size(); ++sample)
        for (std::size_t draw = 0; draw < people.size(); ++draw)
            for (const std::size_t rater : people[random.below(people.size())])
                ++raterWeights_[rater][sample];
}

CaseSubset getCaseSubset(const Ratings& ratings, std::size_t rater) {
    return ratings.isSparse(rater) ? CaseSubset(ratings.getCaseIndices(rater)) : std::nullopt;
}

ResampledTable::ResampledTable(const Resampling& resampling) : resampling_(resampling) {
    if (resampling.size() > 1)
        for (std::vector<std::int32_t>& cell : cells_)
            cell.resize(resampling.size());
}

void ResampledTable::addCounts(std::size_t cell, const std::vector<std::int32_t>& counts, int sign) {
    if (sign > 0)
        std::ranges::transform(cells_[cell], counts, cells_[cell].begin(), std::plus());
    else
        std::ranges::transform(cells_[cell], counts, cells_[cell].begin(), std::minus());
}

void ResampledTable::addCases(std::size_t cell, std::span<const std::size_t> items, int sign) {
    if (!items.empty())
        addCounts(cell, resampling_.count(items), sign);
}

void ResampledTable::add(AnswerColumn reader, AnswerColumn reference, CaseSubset subset) {
    if (reader.empty())
        return;
    const bool hasResamples = resampling_.size() > 1;
    CellCases cases;
    if (subset) {
        for (const std::size_t item : *subset) {
            if (!isDecided(reader[item]) || !isDecided(reference[item]))
                continue;
            const std::size_t cell = getCellIndex(reader[item], reference[item]);
            ++(observed_.*cellMembers[cell]);
            if (hasResamples)
                cases[cell].push_back(item);
        }
        for (std::size_t cell = 0; cell < cases.size(); ++cell)
            addCases(cell, cases[cell], 1);
        return;
    }
    const Confusion table = tabulate(reader, reference);
    observed_ += table;
    if (!hasResamples || table.total() == 0)
        return;
    // Most cases are true negatives, so that cell is computed as all cases minus the other cells and the unscored.
    std::vector<std::size_t> unscored;
    for (std::size_t item = 0; item < reader.size(); ++item) {
        if (!isDecided(reader[item]) || !isDecided(reference[item]))
            unscored.push_back(item);
        else if (const std::size_t cell = getCellIndex(reader[item], reference[item]); cell != trueNegativeCell)
            cases[cell].push_back(item);
    }
    addCounts(trueNegativeCell, resampling_.caseCounts(), 1);
    addCases(trueNegativeCell, unscored, -1);
    for (std::size_t cell = 0; cell < trueNegativeCell; ++cell) {
        const std::vector<std::int32_t> counts = resampling_.count(cases[cell]);
        addCounts(cell, counts, 1);
        addCounts(trueNegativeCell, counts, -1);
    }
}

void ResampledTable::add(const ResampledTable& other) {
    observed_ += other.observed_;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell)
        addCounts(cell, other.cells_[cell], 1);
}

void ResampledTable::applyChanges(AnswerColumn reader, AnswerColumn reference,
                                  std::span<const ReferenceChange> changes) {
    for (const int sign : {-1, 1}) {
        CellCases cases;
        for (const ReferenceChange& change : changes) {
            const Answer truth = sign < 0 ? reference[change.item] : change.answer;
            if (!isDecided(reader[change.item]) || !isDecided(truth))
                continue;
            const std::size_t cell = getCellIndex(reader[change.item], truth);
            observed_.*cellMembers[cell] += sign;
            if (resampling_.size() > 1)
                cases[cell].push_back(change.item);
        }
        for (std::size_t cell = 0; cell < cases.size(); ++cell)
            addCases(cell, cases[cell], sign);
    }
}

Samples ResampledTable::mcc() const {
    return evaluate([](const Confusion& table) { return matthews(table); });
}

Samples ResampledTable::kappa() const {
    return evaluate([](const Confusion& table) { return cohenKappa(table); });
}

} // namespace pantomo
