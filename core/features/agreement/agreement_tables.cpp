#include "core/base/ids.h"
#include "core/features/agreement/tables.h"
#include "core/features/study/study_events.h"

namespace pantomo::tables {
namespace {

using Kind = CaseQuery::Kind;

void addKappa(ResultTable& table, const PairAgreement& pair) {
    table.figure(pair.kappa).count(pair.table.total()).count(pair.table.falsePositives + pair.table.falseNegatives);
}

} // namespace

ResultTable reliability(const Results& results) {
    ResultTable table(message("%1: agreement with each other", groupTitle(results.protocol.plan.kappaGroup)),
                      {message("Condition"), message("n"), message("Fleiss' kappa"), message("Kappa, fixed readers"),
                       message("Gwet's AC1"), message("Krippendorff's alpha"), message("Observed"), message("Positive"),
                       message("Negative")});
    for (std::size_t condition = 0; condition < results.figures.conditions.size(); ++condition) {
        const Reliability& figures = results.figures.conditions[condition].reliability;
        const std::string reason = describe(figures.cases == 0 ? Gap::NoPairs : Gap::OneCategory);
        table.addRow(results.conditionName(condition), casesOfKappa(results, condition))
            .count(figures.cases)
            .figure(figures.fleissKappa)
            .figure(figures.fixedReaderKappa)
            .figure(figures.gwetAc1)
            .figure(figures.krippendorffAlpha, reason)
            .figure(figures.observedAgreement, reason)
            .figure(figures.positiveAgreement, reason)
            .figure(figures.negativeAgreement, reason);
    }
    table.addNote(message("Observed, positive and negative are shares of agreement, not corrected for chance."));
    table.addNote(
        message("With fixed readers, the interval holds for these readers only and resamples only patients."));
    return table;
}

ResultTable pairs(const Results& results) {
    ResultTable table(
        message("Pairs of readers, all conditions pooled"),
        {message("Reader"), message("Other"), message("Cohen's kappa"), message("Answers"), message("Differ")});
    for (const PairAgreement& pair : results.figures.pairs)
        addKappa(table.addRow(results.raterName(pair.first), CaseQuery{Kind::Found, {pair.first, pair.second}})
                     .text(results.raterName(pair.second)),
                 pair);
    return table;
}

ResultTable repeats(const Results& results) {
    ResultTable table(message("Each reader with themselves, on the hidden repeats"),
                      {message("Reader"), message("Cohen's kappa"), message("Answers"), message("Differ")});
    for (const PairAgreement& own : results.figures.repeats)
        addKappa(table.addRow(results.raterName(own.first), CaseQuery{Kind::Repeats, {own.first}}), own);
    if (table.rows().empty())
        table.addNote(message("Nobody has read a case twice."));
    return table;
}

ResultTable checks(const Results& results) {
    ResultTable table(message("The majority against the Dawid-Skene model"),
                      {message("Condition"), message("Majority: present"), message("Dawid-Skene: prevalence"),
                       message("Decided otherwise")});
    const std::string unidentified = message("it needs three experts and both categories");
    for (std::size_t condition = 0; condition < results.checks.size(); ++condition) {
        const ConditionChecks& found = results.checks[condition];
        table.addRow(results.conditionName(condition), CaseQuery{Kind::Contested, {}, condition})
            .count(results.figures.conditions[condition].referencePositives, CaseQuery{Kind::Positives, {}, condition})
            .figure(found.latent ? std::optional(found.latent->prevalence) : std::nullopt, unidentified);
        if (found.latent)
            table.text(message("%1 of %2", found.contested.size(), found.casesCompared));
        else
            table.figure(std::nullopt, unidentified);
    }
    return table;
}

ResultTable latentRates(const Results& results) {
    ResultTable table(message("Experts' error rates by Dawid-Skene"),
                      {message("Condition"), message("Expert"), message("Sensitivity"), message("Specificity")});
    const std::vector<std::size_t> experts = results.ratings.getBaselineMembers(Group::Expert);
    for (std::size_t condition = 0; condition < results.checks.size(); ++condition) {
        const std::optional<LatentTruth>& latent = results.checks[condition].latent;
        for (std::size_t index = 0; latent && index < experts.size(); ++index)
            table.addRow(results.conditionName(condition), CaseQuery{Kind::Scored, {experts[index]}, condition})
                .text(results.raterName(experts[index]))
                .figure(latent->sensitivity[index], describe(Gap::NoAnswers))
                .figure(latent->specificity[index], describe(Gap::NoAnswers));
    }
    return table;
}

ResultTable log(const StudyHistory& history) {
    ResultTable table(message("Log"), {message("Time (UTC)"), message("Kind"), message("Event")});
    const std::vector kinds = {message("note"), message("amendment"), message("look at the results"),
                               message("import")};
    for (const LogEntry& entry : history.log)
        table
            .addRow(entry.time.substr(0, 10) + ' ' + entry.time.substr(std::min<std::size_t>(11, entry.time.size()), 8),
                    {}, entry.kind == LogKind::Amendment)
            .text(idOf(entry.kind, kinds))
            .text(describeStudyEvent(entry.event));
    return table;
}

std::string conditionNumbers(const Results& results) {
    std::vector<std::string> entries;
    entries.reserve(results.figures.trends.conditions.size());
    for (const std::size_t condition : results.figures.trends.conditions)
        entries.push_back(std::to_string(condition + 1) + ' ' + results.conditionName(condition));
    return entries.empty() ? std::string() : message("Numbered points: %1.", joined(entries));
}

} // namespace pantomo::tables
