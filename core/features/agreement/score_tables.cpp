#include "core/base/ids.h"
#include "core/features/agreement/tables.h"

namespace pantomo::tables {
namespace {

using Kind = CaseQuery::Kind;

CaseQuery as(CaseQuery query, Kind kind) {
    query.kind = kind;
    return query;
}

void addRates(ResultTable& table, const DiagnosticRates& rates, const CaseQuery& query) {
    table.figure(rates.sensitivity, as(query, Kind::FalseNegatives))
        .figure(rates.specificity, as(query, Kind::FalsePositives))
        .figure(rates.ppv, as(query, Kind::FalsePositives))
        .figure(rates.npv, as(query, Kind::FalseNegatives));
}

/// Lists those that are used or those that are not, whichever are fewer.
std::string nameConditions(const Results& results, const std::vector<std::size_t>& used) {
    const bool most = 2 * used.size() > results.ratings.conditions().size();
    std::vector<std::string> names;
    for (std::size_t condition = 0; condition < results.ratings.conditions().size(); ++condition)
        if (std::ranges::binary_search(used, condition) != most)
            names.push_back(results.conditionName(condition));
    return most ? message("over all conditions but %1", joined(names)) : message("only over %1", joined(names));
}

void explain(ResultTable& table, const Results& results, Standard standard) {
    if (standard == Standard::Majority)
        table.addNote(message("Each expert is scored against the other experts. Ties are %1.",
                              describe(results.protocol.plan.ties)));
    if (standard == Standard::LikeForLike)
        table.addNote(message("Students and models are scored against each panel that leaves one expert out: their MCC "
                              "is the mean over the panels, and their counts are sums."));
    else
        table.addNote(
            message("A reader's rate of 0 or 1 has the exact binomial interval; the others are bootstrapped."));
}

} // namespace

ResultTable readers(const Results& results, Standard standard) {
    ResultTable table(message("Readers against %1", describe(standard)),
                      {message("Reader"), message("Mean MCC"), message("Conditions"), message("Scored"),
                       message("Ties"), message("Sensitivity"), message("Specificity"), message("PPV"),
                       message("NPV")});
    const Scoreboard& board = results.figures.against(standard);
    for (const GroupScores& cohort : board.groups) {
        for (const std::size_t rater : cohort.raters) {
            const ReaderScores& reader = board.getReader(rater);
            const CaseQuery query{Kind::Scored, {rater}, {}, standard};
            table.addRow(results.raterName(rater), query, cohort.group == Group::Model)
                .figure(reader.mean)
                .text(message("%1 of %2", reader.conditionsScored, reader.byCondition.size()))
                .count(reader.table.total())
                .count(reader.ties, as(query, Kind::Ties));
            addRates(table, reader.rates, query);
        }
        if (isPerson(cohort.group)) {
            const CaseQuery query{Kind::Scored, cohort.raters, {}, standard};
            table.addRow(results.getCohortTitle(cohort), query, true).figure(cohort.mean).text({}).text({}).text({});
            addRates(table, cohort.rates, query);
        }
    }
    explain(table, results, standard);
    table.addNote(message("Sensitivity, specificity and predictive values pool all conditions."));
    table.addNote(message("Means over different conditions cannot be compared: use the paired differences."));
    return table;
}

ResultTable differences(const Results& results, Standard standard) {
    ResultTable table(
        message("Paired differences in mean MCC against %1", describe(standard)),
        {message("Comparison"), message("Difference"), message("First"), message("Second"), message("Conditions")});
    std::map<std::vector<std::size_t>, std::vector<std::string>> partial;
    for (const Difference& pair : results.figures.against(standard).differences) {
        const std::string title = results.getDifferenceTitle(pair.first, pair.second);
        const std::string reason = describe(Gap::NoConditions);
        table.addRow(title, casesOf(pair, standard))
            .figure(pair.difference)
            .figure(pair.firstMean, reason)
            .figure(pair.secondMean, reason)
            .text(message("%1 of %2", pair.conditions.size(), results.ratings.conditions().size()));
        if (!pair.conditions.empty() && pair.conditions.size() < results.ratings.conditions().size())
            partial[pair.conditions].push_back(title);
    }
    for (const auto& [conditions, titles] : partial)
        table.addNote(message("%1: %2.", joined(titles), nameConditions(results, conditions)));
    return table;
}

ResultTable confusion(const Results& results, Standard standard) {
    ResultTable table(message("2x2 tables against %1", describe(standard)),
                      {message("Reader"), message("Condition"), message("MCC"), message("TP"), message("FP"),
                       message("FN"), message("TN"), message("Ties"), message("Sensitivity"), message("Specificity"),
                       message("PPV"), message("NPV")});
    for (const ReaderScores& reader : results.figures.against(standard).readers) {
        for (std::size_t condition = 0; condition < reader.byCondition.size(); ++condition) {
            const ConditionScore& score = reader.byCondition[condition];
            const CaseQuery query{Kind::Scored, {reader.rater}, condition, standard};
            table.addRow(results.raterName(reader.rater), query)
                .text(results.conditionName(condition))
                .figure(score.mcc)
                .count(score.table.truePositives, as(query, Kind::TruePositives))
                .count(score.table.falsePositives, as(query, Kind::FalsePositives))
                .count(score.table.falseNegatives, as(query, Kind::FalseNegatives))
                .count(score.table.trueNegatives, as(query, Kind::TrueNegatives))
                .count(score.ties, as(query, Kind::Ties));
            addRates(table, score.rates, query);
        }
    }
    explain(table, results, standard);
    return table;
}

ResultTable conditions(const Results& results, Standard standard) {
    const Group kappaGroup = results.protocol.plan.kappaGroup;
    const Scoreboard& board = results.figures.against(standard);
    std::vector<std::string> columns = {message("Condition"), message("Frequency"), message("Ties"), message("n"),
                                        message("Fleiss' kappa, %1", groupTitle(kappaGroup))};
    for (const GroupScores& group : board.groups)
        columns.push_back(message("MCC, %1", results.getCohortTitle(group)));
    ResultTable table(message("Conditions, with MCC against %1", describe(standard)), columns);
    const auto report = results.ratings.firstMember(Group::Report);
    for (std::size_t condition = 0; condition < results.figures.conditions.size(); ++condition) {
        const ConditionFigures& figures = results.figures.conditions[condition];
        const bool labelled = report && std::ranges::any_of(results.ratings.answers(*report, condition), isDecided);
        table.addRow(results.conditionName(condition), casesOfKappa(results, condition))
            .count(figures.frequency,
                   labelled ? CaseQuery{Kind::Found, {*report}, condition} : CaseQuery{Kind::Positives, {}, condition})
            .count(figures.ties, CaseQuery{Kind::Ties, {}, condition})
            .count(figures.reliability.cases)
            .figure(figures.reliability.fleissKappa);
        for (const GroupScores& group : board.groups)
            table.figure(group.byCondition[condition], CaseQuery{Kind::Scored, group.raters, condition, standard});
    }
    table.addNote(message("Frequency: positive cases by the labels where there are any, else by the majority. "
                          "n: cases with two answers or more."));
    return table;
}

ResultTable regressions(const Results& results) {
    const Trends& trends = results.figures.trends;
    ResultTable table(message("%1: MCC regressed across %2 conditions",
                              results.getCohortTitle({trends.group, trends.name}), trends.conditions.size()),
                      {message("Predictors"), message("R²"), message("Intercept"), message("Slope, kappa"),
                       message("Slope per 100 positive cases")});
    const auto add = [&](const std::string& title, const std::optional<LinearFit>& fit, bool kappa, bool frequency) {
        table.addRow(title).figure(fit ? std::optional(fit->rSquared) : std::nullopt,
                                   message("too few conditions, or no variation among them"));
        if (!fit)
            return;
        table.number(fit->intercept, 3);
        if (kappa)
            table.number(fit->slopes.front(), 3);
        else
            table.text({});
        if (frequency)
            table.number(100 * fit->slopes.back(), 3);
    };
    add(message("Frequency"), trends.onFrequency, false, true);
    add(message("Fleiss' kappa"), trends.onKappa, true, false);
    add(message("Both"), trends.onBoth, true, true);
    table.addNote(conditionNumbers(results));
    return table;
}

} // namespace pantomo::tables
