#include "core/stats/reliability.h"

#include "core/stats/reference.h"

#include <algorithm>

namespace pantomo {
namespace {

/// The answers to one case. A reader who was drawn n times counts n times, and makes n squared pairs with themselves.
struct Tally {
    double present = 0;
    double absent = 0;
    double presentSelfPairs = 0;
    double absentSelfPairs = 0;
};

/// What Fleiss' kappa and AC1 are made from.
struct AgreementSums {
    double answered = 0;
    double presentShare = 0;
    double paired = 0;
    double agreeingShare = 0;

    void add(const Tally& tally, double cases) {
        const double answers = tally.present + tally.absent;
        const double pairs = answers * answers - tally.presentSelfPairs - tally.absentSelfPairs;
        // The share is taken over the same pairs as the agreement. With every reader once, it is present / answers.
        const double ofPairs = (tally.present * answers - tally.presentSelfPairs) / std::max(pairs, 1.0);
        answered += answers > 0 ? cases : 0;
        presentShare += cases * (pairs > 0 ? ofPairs : std::min(tally.present, 1.0));
        paired += pairs > 0 ? cases : 0;
        agreeingShare += cases * (pairs - 2 * tally.present * tally.absent) / std::max(pairs, 1.0);
    }
    double observed() const { return agreeingShare / paired; }
    double chanceOfDisagreeing() const { return 2 * (presentShare / answered) * (1 - presentShare / answered); }
    double beyond(double chance) const { return chance < 1 ? (observed() - chance) / (1 - chance) : undefined; }
    double fleissKappa() const { return beyond(1 - chanceOfDisagreeing()); }
    double gwetAc1() const { return beyond(chanceOfDisagreeing()); }
};

/// Calls `use` with each split of the votes that occurs and the number of its cases.
template <class Use>
void forEachSplit(const Votes& votes, std::size_t readers, const Use& use) {
    const std::size_t side = readers + 1;
    std::vector<int> counts(side * side);
    for (std::size_t item = 0; item < votes.present.size(); ++item)
        ++counts[votes.present[item] * side + votes.absent[item]];
    for (std::size_t present = 0; present < side; ++present)
        for (std::size_t absent = 0; absent < side; ++absent)
            if (const int cases = counts[present * side + absent]; cases > 0)
                use(static_cast<double>(present), static_cast<double>(absent), cases);
}

/// `sums` resamples readers as the plan says, and `fixedSums` never does.
void addResamples(std::vector<AgreementSums>& sums, std::vector<AgreementSums>& fixedSums, const Ratings& ratings,
                  const std::vector<std::size_t>& members, std::size_t condition, const Resampling& resampling) {
    std::vector<Tally> tallies(sums.size());
    for (const auto& [votes, items] : findAnswerPatterns(ratings, members, condition)) {
        std::ranges::fill(tallies, Tally());
        for (const std::uint16_t vote : votes) {
            const bool present = vote % 2 == 1;
            const auto side = present ? &Tally::present : &Tally::absent;
            const auto selfPairs = present ? &Tally::presentSelfPairs : &Tally::absentSelfPairs;
            const Samples& weights = resampling.raterWeights(members[vote / 2]);
            for (std::size_t index = 0; index < sums.size(); ++index) {
                tallies[index].*side += weights[index];
                tallies[index].*selfPairs += weights[index] * weights[index];
            }
        }
        const std::vector<std::int32_t> cases = resampling.count(items);
        const Tally observed = tallies.front();
        for (std::size_t index = 1; index < sums.size(); ++index) {
            sums[index].add(tallies[index], cases[index]);
            fixedSums[index].add(observed, cases[index]);
        }
    }
}

Samples sampleFleissKappa(const std::vector<AgreementSums>& sums) {
    Samples kappa(sums.size());
    std::ranges::transform(sums, kappa.begin(), &AgreementSums::fleissKappa);
    // Cases with a single answer count towards chance only, which can take a small resample below any real kappa.
    for (double& resampled : std::span(kappa).subspan(1))
        resampled = std::max(resampled, std::min(kappa.front(), -1.0));
    return kappa;
}

PairAgreement pairFrom(std::size_t first, std::size_t second, const ResampledTable& table) {
    return {first, second, table.observed(),
            estimateFrom(table.kappa(), table.observed().total() == 0 ? Gap::NoPairs : Gap::OneCategory)};
}

} // namespace

Reliability measureReliability(const Ratings& ratings, Group group, std::size_t condition,
                               const Resampling& resampling) {
    const std::vector<std::size_t> members = ratings.getBaselineMembers(group);
    std::vector<AgreementSums> sums(resampling.size());
    Confusion pairs;       // every ordered pair of answers to one case
    Confusion coincidence; // the same, weighted so that each answer counts once
    forEachSplit(countVotes(ratings, group, condition), members.size(), [&](double yes, double no, int cases) {
        sums.front().add({yes, no, yes, no}, cases);
        const auto weighted = [&](double weight) {
            return Confusion{weight * yes * (yes - 1), weight * yes * no, weight * yes * no, weight * no * (no - 1)};
        };
        pairs += weighted(cases);
        coincidence += weighted(cases / std::max(yes + no - 1, 1.0));
    });
    std::vector<AgreementSums> fixedSums = sums;
    if (sums.size() > 1)
        addResamples(sums, fixedSums, ratings, members, condition, resampling);

    Samples ac1(sums.size());
    std::ranges::transform(sums, ac1.begin(), &AgreementSums::gwetAc1);
    const Gap gap = sums.front().paired == 0 ? Gap::NoPairs : Gap::OneCategory;
    return {static_cast<int>(sums.front().paired),
            estimateFrom(sampleFleissKappa(sums), gap),
            estimateFrom(ac1, gap),
            ifDefined(1 - (coincidence.total() - 1) * coincidence.falsePositives /
                              (coincidence.positives() * coincidence.negatives())),
            ifDefined(sums.front().observed()),
            pairs.sensitivity(),
            pairs.specificity(),
            estimateFrom(sampleFleissKappa(fixedSums), gap)};
}

SharedCases::SharedCases(const Ratings& ratings, std::size_t first, std::size_t second)
    : isSparse(ratings.isSparse(first) || ratings.isSparse(second)) {
    if (ratings.getCaseIndices(second).size() < ratings.getCaseIndices(first).size())
        std::swap(first, second);
    if (isSparse)
        for (const std::size_t item : ratings.getCaseIndices(first))
            if (ratings.hasCase(second, item))
                items.push_back(item);
}

std::optional<PairAgreement> betweenRaters(const Ratings& ratings, std::size_t first, std::size_t second,
                                           const Resampling& resampling) {
    const SharedCases shared(ratings, first, second);
    if (shared.isEmpty())
        return std::nullopt;
    ResampledTable table(resampling);
    for (std::size_t condition = 0; condition < ratings.conditions().size(); ++condition)
        table.add(ratings.answers(first, condition), ratings.answers(second, condition), shared.getSubset());
    return table.observed().total() > 0 ? std::optional(pairFrom(first, second, table)) : std::nullopt;
}

PairAgreement withinRater(const Ratings& ratings, std::size_t rater, const Resampling& resampling) {
    ResampledTable table(resampling);
    for (std::size_t condition = 0; condition < ratings.conditions().size(); ++condition)
        table.add(ratings.repeats(rater, condition), ratings.answers(rater, condition));
    return pairFrom(rater, rater, table);
}

} // namespace pantomo
