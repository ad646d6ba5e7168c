#include "core/stats/jackknife.h"

#include "core/stats/reader_roc.h"

#include <algorithm>
#include <ranges>

namespace pantomo {
namespace {

/// Sorts `entries` by their member `cluster`, and calls `visit` with the entries of each cluster.
template <class Entry, class Visit>
void forEachCluster(std::vector<Entry>& entries, const Visit& visit) {
    std::ranges::stable_sort(entries, {}, &Entry::cluster);
    const auto isSameCluster = [](const Entry& a, const Entry& b) { return a.cluster == b.cluster; };
    for (const auto chunk : std::views::chunk_by(entries, isSameCluster))
        visit(std::span<const Entry>(chunk));
}

double evaluateMetric(Metric metric, const Confusion& table) {
    if (metric == Metric::Mcc)
        return matthews(table);
    return (metric == Metric::Sensitivity ? table.sensitivity() : table.specificity()).value_or(undefined);
}

Jackknife jackknifeTable(Metric metric, AnswerColumn answers, const CaseClusters& clusters,
                         std::span<const ReferencedCase> cases) {
    struct Entry {
        std::size_t cluster;
        double Confusion::* cell;
    };
    std::vector<Entry> entries;
    Confusion total;
    for (const auto [item, isPositive] : cases) {
        if (!isDecided(answers[item]))
            continue;
        const auto ifPresent = isPositive ? &Confusion::truePositives : &Confusion::falsePositives;
        const auto ifAbsent = isPositive ? &Confusion::falseNegatives : &Confusion::trueNegatives;
        entries.push_back({clusters.indices[item], answers[item] == Answer::Present ? ifPresent : ifAbsent});
        ++(total.*entries.back().cell);
    }
    Jackknife result{evaluateMetric(metric, total)};
    forEachCluster(entries, [&](std::span<const Entry> members) {
        Confusion rest = total;
        for (const Entry& entry : members)
            --(rest.*entry.cell);
        result.deviations.push_back({members.front().cluster, evaluateMetric(metric, rest) - result.value});
    });
    return result;
}

/// Deleting a cluster removes its cases' placements from the Mann-Whitney sum; pairs within it were removed twice.
Jackknife jackknifeAuc(const std::vector<ScoredCase>& cases, const CaseClusters& clusters) {
    struct Entry : ScoredCase {
        std::size_t cluster;
        double placement; ///< the concordant pairs that the case belongs to; a tie counts one half
    };
    const auto positiveCount = static_cast<double>(std::ranges::count(cases, true, &ScoredCase::isPositive));
    const double negativeCount = static_cast<double>(cases.size()) - positiveCount;
    std::vector<Entry> entries;
    const auto countConcordantPairs = [](auto sorted, const auto& visit) {
        double pairCount = 0;
        double positivesBelow = 0;
        double negativesBelow = 0;
        for (const auto ties : std::views::chunk_by(sorted, [](auto& a, auto& b) { return a.score == b.score; })) {
            const auto positives = static_cast<double>(std::ranges::count(ties, true, &ScoredCase::isPositive));
            const double negatives = static_cast<double>(ties.size()) - positives;
            for (const ScoredCase& scored : ties)
                visit(scored, positivesBelow + positives / 2, negativesBelow + negatives / 2);
            pairCount += positives * (negativesBelow + negatives / 2);
            positivesBelow += positives;
            negativesBelow += negatives;
        }
        return pairCount;
    };
    const double total = countConcordantPairs(std::span(cases), [&](const ScoredCase& one, double positives,
                                                                    double negatives) {
        entries.push_back({one, clusters.indices[one.item], one.isPositive ? negatives : positiveCount - positives});
    });
    Jackknife result{total / (positiveCount * negativeCount)};
    forEachCluster(entries, [&](std::span<const Entry> members) {
        double rest = total + countConcordantPairs(members, [](const ScoredCase&, double, double) {});
        double positives = positiveCount;
        double negatives = negativeCount;
        for (const Entry& entry : members) {
            rest -= entry.placement;
            --(entry.isPositive ? positives : negatives);
        }
        result.deviations.push_back({members.front().cluster, rest / (positives * negatives) - result.value});
    });
    return result;
}

Jackknife jackknifeSeconds(std::span<const double> seconds, const CaseClusters& clusters) {
    std::vector<Jackknife::Deviation> entries;
    double total = 0;
    for (std::size_t item = 0; item < seconds.size(); ++item) {
        if (seconds[item] > 0) {
            entries.push_back({clusters.indices[item], seconds[item]});
            total += seconds[item];
        }
    }
    Jackknife result{total / static_cast<double>(entries.size())};
    forEachCluster(entries, [&](std::span<const Jackknife::Deviation> members) {
        double rest = total;
        for (const Jackknife::Deviation& entry : members)
            rest -= entry.value;
        const auto restCount = static_cast<double>(entries.size() - members.size());
        result.deviations.push_back(
            {members.front().cluster, restCount > 0 ? rest / restCount - result.value : undefined});
    });
    return result;
}

} // namespace

Jackknife computeJackknife(const Ratings& ratings, const CaseClusters& clusters, Metric metric, std::size_t rater,
                           std::size_t condition, std::span<const ReferencedCase> cases) {
    if (metric == Metric::Seconds)
        return jackknifeSeconds(ratings.getSeconds(rater), clusters);
    if (metric == Metric::Auc)
        return jackknifeAuc(listScoredCases(ratings, rater, condition, cases), clusters);
    return jackknifeTable(metric, ratings.answers(rater, condition), clusters, cases);
}

Jackknife subtractJackknife(const Jackknife& first, const Jackknife& second) {
    Jackknife result{first.value - second.value};
    auto other = second.deviations.begin();
    const auto end = second.deviations.end();
    for (Jackknife::Deviation deviation : first.deviations) {
        for (; other != end && other->cluster < deviation.cluster; ++other)
            result.deviations.push_back({other->cluster, -other->value});
        if (other != end && other->cluster == deviation.cluster)
            deviation.value -= (other++)->value;
        result.deviations.push_back(deviation);
    }
    for (; other != end; ++other)
        result.deviations.push_back({other->cluster, -other->value});
    return result;
}

Jackknife averageJackknives(std::span<const Jackknife> terms) {
    if (terms.size() == 1)
        return terms.front();
    struct Entry {
        std::size_t cluster;
        double sumChange;
        double countChange;
    };
    std::vector<Entry> entries;
    double sum = 0;
    double count = 0;
    for (const Jackknife& term : terms) {
        if (!term.isDefined())
            continue;
        sum += term.value;
        ++count;
        for (const auto [cluster, deviation] : term.deviations)
            entries.push_back(std::isnan(deviation) ? Entry{cluster, -term.value, -1} : Entry{cluster, deviation, 0});
    }
    Jackknife result{sum / count};
    forEachCluster(entries, [&](std::span<const Entry> members) {
        Entry rest{members.front().cluster, sum, count};
        for (const Entry& entry : members) {
            rest.sumChange += entry.sumChange;
            rest.countChange += entry.countChange;
        }
        result.deviations.push_back(
            {rest.cluster, rest.countChange > 0 ? rest.sumChange / rest.countChange - result.value : undefined});
    });
    return result;
}

} // namespace pantomo
