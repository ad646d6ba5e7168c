#include "core/base/ids.h"
#include "core/features/agreement/outcome.h"
#include "core/features/agreement/tables.h"

#include <numeric>

namespace pantomo::tables {
namespace {

std::string describeExclusion(const Results& results, const Rater& rater) {
    const auto exclusion = std::ranges::find(results.history.record.exclusions, rater.name, &Exclusion::reader);
    if (exclusion == results.history.record.exclusions.end() || (!exclusion->isAutomatic && exclusion->reason.empty()))
        return message("excluded");
    return exclusion->isAutomatic ? message("excluded: below the minimum completion")
                                  : message("excluded: %1", exclusion->reason);
}

} // namespace

ResultTable makeCohortTable(const Results& results, Standard standard) {
    ResultTable table(message("Groups and models against %1", describe(standard)),
                      {message("Group"), message("Readers"), message("Mean MCC"), message("Sensitivity"),
                       message("Specificity"), message("PPV"), message("NPV")});
    for (const GroupScores& cohort : results.figures.against(standard).groups)
        table.addRow(results.getCohortTitle(cohort), CaseQuery{CaseQuery::Kind::Scored, cohort.raters, {}, standard})
            .count(static_cast<double>(cohort.raters.size()))
            .figure(cohort.mean)
            .figure(cohort.rates.sensitivity)
            .figure(cohort.rates.specificity)
            .figure(cohort.rates.ppv)
            .figure(cohort.rates.npv);
    table.addNote(
        message("Each value is the mean over the group's readers. A reader's sensitivity, specificity and "
                "predictive values pool all conditions. Predictive values depend on the sample's prevalence."));
    table.addNote(message("Means over different conditions cannot be compared: use the paired differences."));
    return table;
}

ResultTable makeMrmcTable(const Results& results, bool isByCondition) {
    std::vector<std::string> columns = {
        message("Comparison"), message("Metric"), message("Difference"), message("p"),       message("First"),
        message("Second"),     message("F"),      message("df"),         message("Readers"), message("Reader effect")};
    columns.insert(columns.begin() + 2, isByCondition ? message("Condition") : message("Conditions"));
    ResultTable table(
        isByCondition
            ? message("Obuchowski-Rockette tests by condition, against %1", describe(results.getRocStandard()))
            : message("Obuchowski-Rockette tests against %1", describe(results.getRocStandard())),
        columns);
    for (const MrmcComparison& comparison : results.mrmc) {
        if (comparison.condition.has_value() != isByCondition)
            continue;
        CaseQuery query{CaseQuery::Kind::Errors, comparison.first.raters, comparison.condition,
                        results.getRocStandard()};
        query.raters.append_range(comparison.second.raters);
        table.addRow(results.getDifferenceTitle(comparison.first, comparison.second), query)
            .text(describe(comparison.metric));
        if (comparison.metric == Metric::Seconds)
            table.text({});
        else if (comparison.conditions.size() == 1)
            table.text(results.conditionName(comparison.conditions.front()));
        else
            table.text(message("%1 of %2", comparison.conditions.size(), results.ratings.conditions().size()));
        table.figure(comparison.difference);
        const std::optional<MrmcTest>& test = comparison.difference.test;
        if (test)
            table.pValue(test->pValue);
        else
            table.figure(std::nullopt, describe(comparison.difference.gap));
        table.figure(comparison.firstMean).figure(comparison.secondMean);
        if (!test)
            continue;
        table.number(test->fStatistic, 2);
        if (std::isfinite(test->degreesOfFreedom))
            table.number(test->degreesOfFreedom, 1);
        else
            table.text("∞");
        if (comparison.readerCount > 0)
            table.count(static_cast<double>(comparison.readerCount))
                .text(test->readers == ReaderEffect::Random ? message("random") : message("fixed"));
    }
    table.addNote(
        message("Covariances are from the jackknife over patients, and df are Hillis's denominator degrees of "
                "freedom. The p values are two-sided and are not adjusted for multiple comparisons."));
    if (!isByCondition && results.ratings.conditions().size() > 1)
        table.addNote(message("Each metric is averaged over the conditions, so it can differ from a pooled value."));
    return table;
}

ResultTable makeAucTable(const Results& results) {
    ResultTable table(message("Empirical AUC against %1", describe(results.getRocStandard())),
                      {message("Reader"), message("Condition"), message("AUC")});
    const std::vector<Cohort> cohorts = listCohorts(results.ratings);
    for (std::size_t condition = 0; condition < results.roc.size(); ++condition) {
        const ConditionRoc& roc = results.roc[condition];
        const auto addRow = [&](const std::string& title, const std::vector<std::size_t>& raters, const Estimate& auc,
                                bool isSummary) {
            table
                .addRow(title, CaseQuery{CaseQuery::Kind::Scored, raters, condition, results.getRocStandard()},
                        isSummary)
                .text(results.conditionName(condition))
                .figure(auc);
        };
        for (std::size_t index = 0; index < cohorts.size(); ++index)
            if (isPerson(cohorts[index].group) && roc.cohortAucs[index].gap != Gap::NoScores)
                addRow(results.getCohortTitle(cohorts[index]), cohorts[index].raters, roc.cohortAucs[index], true);
        for (const ReaderRoc& reader : roc.readers)
            addRow(results.raterName(reader.rater), {reader.rater}, reader.auc, false);
    }
    table.addNote(message("AUC needs confidence ratings, or a model's probabilities."));
    return table;
}

ResultTable makeGradeTable(const Results& results) {
    const Group group = results.protocol.plan.kappaGroup;
    ResultTable table(message("Agreement on grades"),
                      {message("Reader"), message("Condition"), message("Weighted kappa"), message("Ordinal alpha"),
                       message("Pairs")});
    for (std::size_t condition = 0; condition < results.ordinal.size(); ++condition) {
        const std::optional<OrdinalAgreement>& agreement = results.ordinal[condition];
        if (!agreement)
            continue;
        table.addRow(groupTitle(group), casesOfKappa(results, condition), true)
            .text(results.conditionName(condition))
            .figure(agreement->weightedKappa)
            .figure(agreement->ordinalAlpha,
                    describe(agreement->weightedKappa.gap == Gap::NoPairs ? Gap::NoPairs : Gap::OneCategory))
            .count(agreement->pairCount);
        for (const ReaderWeightedKappa& reader : agreement->readers)
            table.addRow(results.raterName(reader.rater), CaseQuery{CaseQuery::Kind::Scored, {reader.rater}, condition})
                .text(results.conditionName(condition))
                .figure(reader.kappa);
    }
    table.addNote(
        message("Weights are quadratic. A group's kappa is the mean over its pairs of readers, and a reader's "
                "is the mean of their kappas with each other expert."));
    return table;
}

ResultTable makeReaderSetTable(const Results& results) {
    ResultTable table(message("With and without excluded and flagged readers"),
                      {message("Quantity"), message("Readers"), message("Estimate"), message("Verdict")});
    const std::vector<std::string> titles = {message("as analysed"), message("with the excluded"),
                                             message("without the flagged")};
    for (const ReaderSetResult& set : results.readerSets)
        if (set.primary && results.protocol.plan.primary)
            table
                .addRow(message("Primary: %1, %2", results.getDifferenceTitle(set.primary->first, set.primary->second),
                                describe(results.protocol.plan.primary->metric)),
                        {}, true)
                .text(idOf(set.kind, titles))
                .figure(set.primary->difference)
                .text(describe(getVerdict(results, set.primary)));
    for (const ReaderSetResult& set : results.readerSets) {
        for (const GroupScores& cohort : set.board.groups)
            table.addRow(message("MCC, %1", results.getCohortTitle(cohort)))
                .text(idOf(set.kind, titles))
                .figure(cohort.mean);
        for (const Difference& pair : set.board.differences)
            table.addRow(message("MCC, %1", results.getDifferenceTitle(pair.first, pair.second)))
                .text(idOf(set.kind, titles))
                .figure(pair.difference);
    }
    table.addNote(message("Adding or removing an expert also changes the reference standard."));
    return table;
}

ResultTable completeness(const Results& results) {
    ResultTable table(message("Completion and reading time"),
                      {message("Reader"), message("Group"), message("Status"), message("Cases read (%)"),
                       message("Median seconds"), message("Decided"), message("Cannot assess"), message("No answer")});
    const auto needsAttention = [&](std::size_t rater) {
        return results.ratings.raters()[rater].excluded || results.quality[rater].isFlagged();
    };
    std::vector<std::size_t> raters(results.quality.size());
    std::ranges::iota(raters, 0);
    std::ranges::stable_partition(raters, needsAttention);
    for (const std::size_t rater : raters) {
        const Rater& who = results.ratings.raters()[rater];
        const ReaderQuality& quality = results.quality[rater];
        if (who.group == Group::Adjudicator)
            continue;
        std::vector<std::string> statuses;
        if (who.excluded)
            statuses.push_back(describeExclusion(results, who));
        if (quality.isFast)
            statuses.push_back(message("implausibly fast"));
        if (quality.isConstant)
            statuses.push_back(message("constant answers"));
        table.addRow(results.raterName(rater), CaseQuery{CaseQuery::Kind::Missing, {rater}}, needsAttention(rater))
            .text(groupTitle(who.group))
            .text(joined(statuses, "; "))
            .number(100 * quality.completion, 0);
        if (quality.medianSeconds)
            table.number(*quality.medianSeconds, 1);
        else
            table.text({});
        const Completeness& counts = results.figures.completeness[rater];
        for (const std::int64_t count : {counts.decided, counts.cannotAssess, counts.unanswered})
            table.count(static_cast<double>(count));
    }
    table.addNote(message("Answers are counted over cases and conditions. A flagged reader stays in the analysis until "
                          "the coordinator excludes them."));
    table.addNote(message("A model has no answer for the conditions that it does not assess."));
    return table;
}

std::vector<NamedTable> makeAllTables(const Results& results) {
    std::vector<NamedTable> all;
    const auto add = [&](std::string id, ResultTable table) {
        if (!table.rows().empty())
            all.push_back({std::move(id), std::move(table)});
    };
    for (const Standard standard : results.standards()) {
        const std::string suffix = '-' + idOf(standard, standardIds());
        add("groups" + suffix, makeCohortTable(results, standard));
        add("differences" + suffix, differences(results, standard));
        add("readers" + suffix, readers(results, standard));
        add("conditions" + suffix, conditions(results, standard));
        if (standard != Standard::LikeForLike)
            add("2x2" + suffix, confusion(results, standard));
    }
    add("mrmc", makeMrmcTable(results, false));
    add("mrmc-by-condition", makeMrmcTable(results, true));
    add("auc", makeAucTable(results));
    add("kappa", reliability(results));
    add("grades", makeGradeTable(results));
    add("pairs", pairs(results));
    add("repeats", repeats(results));
    add("regressions", regressions(results));
    add("checks", checks(results));
    add("dawid-skene", latentRates(results));
    add("completion", completeness(results));
    add("reader-sets", makeReaderSetTable(results));
    add("log", log(results.history));
    return all;
}

} // namespace pantomo::tables
