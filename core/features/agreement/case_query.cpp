#include "core/features/agreement/case_query.h"

#include "core/base/ids.h"
#include "core/features/agreement/results.h"
#include "core/stats/reference.h"

namespace pantomo {
namespace {

using Kind = CaseQuery::Kind;

/// For each case 0 if it is not wanted, and otherwise the more the earlier it should come.
using Ranks = std::vector<int>;

int rankScored(Kind kind, Answer answer, Answer truth) {
    if (!isDecided(answer) || !isDecided(truth))
        return 0;
    const bool positive = answer == Answer::Present;
    const bool right = answer == truth;
    constexpr int errorRank = Ratings::raterLimit + 1;
    if (kind == Kind::Scored || kind == Kind::Errors)
        return right ? static_cast<int>(positive && kind == Kind::Scored) : errorRank;
    const Kind ifRight = positive ? Kind::TruePositives : Kind::TrueNegatives;
    const Kind ifWrong = positive ? Kind::FalsePositives : Kind::FalseNegatives;
    return static_cast<int>(kind == (right ? ifRight : ifWrong));
}

void rankRater(Ranks& ranks, const Ratings& ratings, const CaseQuery& query, std::size_t rater, std::size_t condition,
               const Reference& reference) {
    const AnswerColumn answers = ratings.answers(rater, condition);
    const AnswerColumn repeats = ratings.repeats(rater, condition);
    for (std::size_t item = 0; item < ranks.size(); ++item) {
        const bool decided = isDecided(answers[item]);
        if (query.kind == Kind::Missing)
            ranks[item] += decided ? 0 : 1;
        else if (query.kind == Kind::Ties)
            ranks[item] += decided && !reference.tied.empty() ? reference.tied[item] : 0;
        else if (query.kind == Kind::Repeats)
            ranks[item] += repeats.empty() ? 0 : rankScored(Kind::Scored, repeats[item], answers[item]);
        else
            ranks[item] += rankScored(query.kind, answers[item], reference.answers[item]);
    }
}

void rankSplits(Ranks& ranks, const Ratings& ratings, const CaseQuery& query, std::size_t condition) {
    for (const auto& [votes, items] : findAnswerPatterns(ratings, query.raters, condition)) {
        const auto present = std::ranges::count_if(votes, [](int vote) { return vote % 2 == 1; });
        const auto minority = std::min(present, std::ssize(votes) - present);
        // By the minority's share, so that one against one comes before one against two.
        const auto closeness = static_cast<int>(1000 * minority / std::ssize(votes));
        for (const std::size_t item : items)
            ranks[item] = closeness + (query.kind == Kind::Found && present > 0 ? 1 : 0);
    }
}

Ranks rankCases(const Results& results, const CaseQuery& query, std::size_t condition) {
    const Ratings& ratings = results.ratings;
    const Panel panel(ratings, results.protocol.plan, condition);
    Ranks ranks(ratings.cases().size());
    if (query.kind == Kind::Found || query.kind == Kind::Disputed) {
        rankSplits(ranks, ratings, query, condition);
    } else if (query.kind == Kind::Contested) {
        for (const std::size_t item : checkCondition(ratings, results.protocol.plan, condition).contested)
            ranks[item] = 1;
    } else if (query.kind == Kind::Positives) {
        std::ranges::transform(panel.majority().answers, ranks.begin(),
                               [](Answer truth) { return truth == Answer::Present; });
    } else if (query.kind == Kind::Ties && query.raters.empty()) {
        std::ranges::copy(panel.majority().tied, ranks.begin());
    } else {
        for (const std::size_t rater : query.raters)
            for (const Reference& reference : panel.referencesFor(rater, query.standard))
                rankRater(ranks, ratings, query, rater, condition, reference);
    }
    return ranks;
}

} // namespace

CaseQuery casesOf(const Difference& difference, Standard standard) {
    std::vector<std::size_t> raters = difference.first.raters;
    raters.append_range(difference.second.raters);
    return {Kind::Errors, raters, {}, standard};
}

CaseQuery casesOfKappa(const Results& results, std::size_t condition) {
    return {Kind::Found, results.ratings.getBaselineMembers(results.protocol.plan.kappaGroup), condition};
}

std::vector<FoundCase> findCases(const Results& results, const CaseQuery& query) {
    std::multimap<int, FoundCase, std::greater<>> ranked;
    for (std::size_t condition = 0; condition < results.ratings.conditions().size(); ++condition) {
        if (query.condition.value_or(condition) != condition)
            continue;
        const Ranks ranks = rankCases(results, query, condition);
        for (std::size_t item = 0; item < ranks.size(); ++item)
            if (ranks[item] > 0)
                ranked.emplace(ranks[item], FoundCase{item, condition});
    }
    std::vector<FoundCase> found;
    found.reserve(ranked.size());
    for (const auto& [rank, one] : ranked)
        found.push_back(one);
    return found;
}

std::string describe(const Results& results, const CaseQuery& query) {
    const std::vector<std::string> titles = {message("Findings, errors first"),
                                             message("Differences from the reference"),
                                             message("True positives"),
                                             message("False positives"),
                                             message("False negatives"),
                                             message("True negatives"),
                                             message("Ties"),
                                             message("Present by the majority"),
                                             message("Findings, disagreements first"),
                                             message("Disagreements"),
                                             message("Findings read twice, changes first"),
                                             message("Missing answers"),
                                             message("Dawid-Skene differs from the majority")};
    std::vector<std::string> scope;
    for (const std::size_t rater : query.raters) {
        const std::string name =
            query.raters.size() > 2 ? groupTitle(results.ratings.raters()[rater].group) : results.raterName(rater);
        if (scope.empty() || scope.back() != name)
            scope.push_back(name);
    }
    scope.push_back(query.condition ? results.conditionName(*query.condition) : message("all conditions"));
    return message("%1: %2", idOf(query.kind, titles), joined(scope));
}

} // namespace pantomo
