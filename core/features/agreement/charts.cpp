#include "core/features/agreement/charts.h"

#include "core/base/ids.h"
#include "core/features/agreement/outcome.h"
#include "core/features/agreement/tables.h"

#include <utility>

namespace pantomo::charts {
namespace {

using Kind = CaseQuery::Kind;
using Style = ChartSeries::Style;

constexpr Interval unit{0, 1};

Chart blank(const Results& results, std::string id, std::string title, Chart::Axis x, Chart::Axis y) {
    return {std::move(id), std::move(title), std::move(x), std::move(y), {{Style::Dashes}}, results.listDataCaveats()};
}

/// An undefined figure is drawn as a dash, since a missing bar would read as 0.
void place(Chart& chart, double x, const Estimate& estimate, const std::string& what, CaseQuery cases) {
    const std::string value = estimate.value ? figureText(estimate) : message("undefined: %1", describe(estimate.gap));
    (estimate.value ? chart.series.back() : chart.series.front())
        .points.push_back(
            {x, estimate.value.value_or(0), estimate.interval, {}, what + ": " + value, std::move(cases)});
}

Chart::Axis conditionAxis(const Results& results) {
    Chart::Axis axis;
    for (const StudyCondition& condition : results.protocol.conditions)
        axis.categories.push_back(condition.name);
    return axis;
}

/// The marker is the group's. A second cohort of a group takes a colour that no group has.
ChartSeries makeCohortSeries(const Results& results, const Scoreboard& board, const GroupScores& cohort, Style style) {
    ChartSeries series{style, results.getCohortTitle(cohort), std::to_underlying(cohort.group)};
    int nextColour = 3;
    for (const GroupScores* other = board.groups.data(); other != &cohort; ++other) {
        if (other->group == (other + 1)->group)
            series.colour = nextColour++;
        else
            series.colour.reset();
    }
    return series;
}

std::string describeIntervals(const Results& results) {
    return results.protocol.plan.resamples > 0 ? message("Whiskers are 95% bootstrap intervals.") : std::string();
}

Chart makeAucDifferenceChart(const Results& results) {
    Chart chart =
        blank(results, "primary", message("Paired differences against %1", describe(results.getRocStandard())), {},
              {message("Difference in %1", describe(Metric::Auc)), {}, Interval{-0.05, 0.05}});
    chart.explanation = message("Whiskers are 95% Obuchowski-Rockette intervals.");
    chart.series.push_back({.style = Style::Dots, .colour = ChartSeries::ink});
    for (const MrmcComparison& comparison : results.mrmc) {
        if (comparison.metric != Metric::Auc || comparison.condition)
            continue;
        chart.x.categories.push_back(results.getDifferenceTitle(comparison.first, comparison.second));
        place(chart, static_cast<double>(chart.x.categories.size() - 1), comparison.difference,
              chart.x.categories.back(), casesOf({comparison.first, comparison.second}, results.getRocStandard()));
    }
    return chart;
}

} // namespace

Chart readers(const Results& results, Standard standard) {
    Chart chart = blank(results, "readers-" + idOf(standard, standardIds()),
                        message("Mean MCC against %1", describe(standard)), {}, {message("Mean MCC"), {}, unit});
    chart.explanation = describeIntervals(results);
    const Scoreboard& board = results.figures.against(standard);
    for (const GroupScores& cohort : board.groups) {
        chart.series.push_back(makeCohortSeries(results, board, cohort, Style::Bars));
        for (const std::size_t rater : cohort.raters) {
            const ReaderScores& reader = board.getReader(rater);
            const std::string name = results.raterName(rater);
            const bool partial = reader.conditionsScored > 0 && cohort.group == Group::Model &&
                                 std::cmp_less(reader.conditionsScored, reader.byCondition.size());
            place(chart, static_cast<double>(chart.x.categories.size()), reader.mean, name,
                  {Kind::Scored, {rater}, {}, standard});
            chart.x.categories.push_back(
                partial ? message("%1 (%2 of %3 conditions)", name, reader.conditionsScored, reader.byCondition.size())
                        : name);
        }
    }
    return chart;
}

Chart makeCohortChart(const Results& results, Standard standard) {
    Chart chart = blank(results, "groups-" + idOf(standard, standardIds()),
                        message("Mean MCC of each reader and group"), {}, {message("Mean MCC"), {}, unit});
    chart.explanation =
        message("Scored against %1. Coloured marks are readers, and plain marks are group means.", describe(standard)) +
        ' ' + describeIntervals(results);
    const Scoreboard& board = results.figures.against(standard);
    for (const GroupScores& cohort : board.groups) {
        const auto row = static_cast<double>(chart.x.categories.size());
        chart.x.categories.push_back(results.getCohortTitle(cohort));
        chart.series.push_back(makeCohortSeries(results, board, cohort, Style::Dots));
        chart.series.back().name.clear();
        if (isPerson(cohort.group)) {
            for (std::size_t index = 0; index < cohort.raters.size(); ++index) {
                const std::size_t rater = cohort.raters[index];
                const double jitter = cohort.raters.size() > 6 ? 0.08 * static_cast<double>(index % 4) : 0;
                if (const Estimate& mean = board.getReader(rater).mean; mean.value)
                    chart.series.back().points.push_back({row - 0.1 - jitter,
                                                          *mean.value,
                                                          {},
                                                          {},
                                                          results.raterName(rater) + ": " + figureText(mean),
                                                          CaseQuery{Kind::Scored, {rater}, {}, standard}});
            }
            chart.series.push_back({.style = Style::Dots, .colour = ChartSeries::ink});
        }
        place(chart, row + (isPerson(cohort.group) ? 0.18 : 0), cohort.mean, chart.x.categories.back(),
              {Kind::Scored, cohort.raters, {}, standard});
    }
    return chart;
}

Chart differences(const Results& results, Standard standard) {
    Chart chart = blank(results, "differences-" + idOf(standard, standardIds()),
                        message("Paired differences against %1", describe(standard)), {},
                        {message("Difference in mean MCC"), {}, Interval{-0.2, 0.2}});
    chart.explanation = describeIntervals(results);
    const auto& plan = results.protocol.plan.primary;
    const bool showsPrimary = results.primary && plan && plan->standard == standard && !plan->usesObuchowskiRockette();
    for (Difference pair : results.figures.against(standard).differences) {
        const auto x = static_cast<double>(chart.x.categories.size());
        if (showsPrimary && std::minmax(pair.first.raters, pair.second.raters) ==
                                std::minmax(results.primary->first.raters, results.primary->second.raters)) {
            pair = static_cast<const Difference&>(*results.primary);
            chart.series.push_back(
                {Style::Guide, message("Margin"), {}, {{x - 0.4, -plan->margin}, {x + 0.4, -plan->margin}}});
        }
        chart.series.push_back({Style::Dots, {}, std::to_underlying(pair.first.group)});
        chart.x.categories.push_back(results.getDifferenceTitle(pair.first, pair.second));
        place(chart, x, pair.difference, chart.x.categories.back(), casesOf(pair, standard));
    }
    return chart;
}

Chart makePrimaryChart(const Results& results, Standard standard) {
    const auto& plan = results.protocol.plan.primary;
    if (!plan && !results.mrmc.empty() && !results.hasBinaryAnswers())
        return makeAucDifferenceChart(results);
    if (!plan || !plan->usesObuchowskiRockette() || !results.primary)
        return differences(results, standard);
    const PrimaryResult& primary = *results.primary;
    Chart chart = blank(results, "primary", results.getDifferenceTitle(primary.first, primary.second), {},
                        {message("Difference in %1", describe(plan->metric)), {}, Interval{-0.05, 0.05}});
    chart.explanation = message("Whiskers are 95% Obuchowski-Rockette intervals.");
    if (plan->margin > 0)
        chart.series.push_back({Style::Guide, message("Margin"), {}, {{-0.4, -plan->margin}, {0.4, -plan->margin}}});
    chart.series.push_back({.style = Style::Dots, .colour = ChartSeries::ink});
    chart.x.categories.push_back(message("Primary comparison"));
    place(chart, 0, primary.difference, chart.title, casesOf(primary, plan->standard));
    chart.series.push_back({Style::Dots, {}, std::to_underlying(primary.first.group)});
    for (const MrmcComparison& comparison : results.mrmc) {
        if (comparison.metric != plan->metric || !comparison.condition ||
            std::minmax(comparison.first.raters, comparison.second.raters) !=
                std::minmax(primary.first.raters, primary.second.raters))
            continue;
        Estimate estimate = static_cast<const Estimate&>(comparison.difference);
        if (comparison.first.raters != primary.first.raters)
            estimate = negate(estimate);
        CaseQuery cases = casesOf(primary, plan->standard);
        cases.condition = comparison.condition;
        chart.x.categories.push_back(results.conditionName(*comparison.condition));
        place(chart, static_cast<double>(chart.x.categories.size() - 1), estimate, chart.x.categories.back(), cases);
    }
    return chart;
}

Chart conditions(const Results& results, Standard standard) {
    Chart chart = blank(results, "conditions-" + idOf(standard, standardIds()),
                        message("MCC by condition and group, against %1", describe(standard)), conditionAxis(results),
                        {message("MCC"), {}, unit});
    chart.explanation = describeIntervals(results);
    const Scoreboard& board = results.figures.against(standard);
    const double width = 0.8 / static_cast<double>(board.groups.size());
    double offset = width / 2 - 0.4;
    for (const GroupScores& cohort : board.groups) {
        chart.series.push_back(makeCohortSeries(results, board, cohort, Style::Bars));
        chart.series.back().width = width;
        for (std::size_t condition = 0; condition < cohort.byCondition.size(); ++condition)
            place(chart, static_cast<double>(condition) + offset, cohort.byCondition[condition],
                  chart.series.back().name + ", " + results.conditionName(condition),
                  {Kind::Scored, cohort.raters, condition, standard});
        offset += width;
    }
    return chart;
}

Chart kappa(const Results& results) {
    const Group group = results.protocol.plan.kappaGroup;
    Chart chart = blank(results, "kappa", message("%1: Fleiss' kappa", groupTitle(group)), conditionAxis(results),
                        {message("Kappa"), {}, unit});
    chart.explanation = describeIntervals(results);
    chart.series.push_back({Style::Bars, {}, std::to_underlying(group)});
    for (std::size_t condition = 0; condition < results.figures.conditions.size(); ++condition)
        place(chart, static_cast<double>(condition), results.figures.conditions[condition].reliability.fleissKappa,
              results.conditionName(condition), casesOfKappa(results, condition));
    return chart;
}

Chart pairs(const Results& results) {
    Chart chart = blank(results, "pairs", message("Cohen's kappa of each pair, all conditions pooled"), {}, {});
    std::vector<std::size_t> indices(results.ratings.raters().size());
    for (const ReaderScores& reader : results.figures.against(Standard::Majority).readers) {
        indices[reader.rater] = chart.x.categories.size();
        chart.x.categories.push_back(results.raterName(reader.rater));
    }
    const std::vector<std::string>& names = chart.x.categories;
    chart.y.categories.assign(names.rbegin(), names.rend());
    chart.series.push_back({Style::Tiles});
    std::vector<ChartPoint>& points = chart.series.back().points;
    points.reserve(2 * results.figures.pairs.size());
    for (const PairAgreement& pair : results.figures.pairs) {
        const std::string label = figureText(pair.kappa.value, 2);
        const std::string detail = names[indices[pair.first]] + ", " + names[indices[pair.second]] + ": " +
                                   (pair.kappa.value ? figureText(pair.kappa) : describe(pair.kappa.gap));
        for (const auto& [column, row] : {std::pair(pair.first, pair.second), std::pair(pair.second, pair.first)})
            points.push_back({static_cast<double>(indices[column]),
                              static_cast<double>(names.size() - 1 - indices[row]),
                              {},
                              label,
                              detail,
                              CaseQuery{Kind::Found, {row, column}},
                              pair.kappa.value.value_or(0)});
    }
    chart.explanation = message("A stronger blue is a higher kappa, and red is a negative one.");
    return chart;
}

Chart trend(const Results& results, Predictor predictor) {
    const Trends& trends = results.figures.trends;
    const auto which = static_cast<std::size_t>(predictor);
    const std::optional<LinearFit> fit = std::array{trends.onFrequency, trends.onKappa, trends.onBoth}[which];
    const std::string axis = std::array{message("Positive cases"), message("Fleiss' kappa"),
                                        message("MCC fitted from kappa and frequency")}[which];
    Chart chart =
        blank(results, std::array{"trend-frequency", "trend-kappa", "trend-both"}[which],
              fit ? message("%1: R² = %2", axis, figureText(fit->rSquared)) : message("Too few conditions for a fit"),
              {axis}, {message("MCC, %1", results.getCohortTitle({trends.group, trends.name})), {}, unit});
    chart.explanation = tables::conditionNumbers(results);
    if (predictor == Predictor::Both && !fit)
        return chart;
    chart.series.push_back({Style::Dots, {}, std::to_underlying(trends.group)});
    std::vector<ChartPoint>& points = chart.series.back().points;
    const GroupScores* const cohort = results.figures.against(Standard::Majority).group(trends.group, trends.name);
    for (const std::size_t condition : trends.conditions) {
        const double frequency = results.figures.conditions[condition].frequency;
        const double kappa = *results.figures.conditions[condition].reliability.fleissKappa.value;
        const Estimate& mcc = cohort->byCondition[condition];
        points.push_back(
            {predictor == Predictor::Both ? fit->predict({kappa, frequency}) : std::array{frequency, kappa}[which],
             *mcc.value,
             {},
             std::to_string(condition + 1),
             results.conditionName(condition) + ": " + figureText(mcc),
             CaseQuery{Kind::Scored, cohort->raters, condition}});
    }
    if (fit) {
        ChartSeries line{Style::Guide};
        const auto [left, right] = std::ranges::minmax(points, {}, &ChartPoint::x);
        for (const double x : {left.x, right.x})
            line.points.push_back({x, predictor == Predictor::Both ? x : fit->predict({x})});
        chart.series.push_back(line);
    }
    return chart;
}

Chart roc(const Results& results, std::size_t condition) {
    const Standard standard = results.getRocStandard();
    Chart chart = blank(results, "roc-" + std::to_string(condition + 1),
                        message("%1: ROC against %2", results.conditionName(condition), describe(standard)),
                        {message("1 − specificity"), {}, unit}, {message("Sensitivity"), {}, unit});
    chart.explanation = message("Lines are the empirical curves of readers and models, and marks are their operating "
                                "points. A group's AUC is the mean over its readers.");
    chart.series.push_back({Style::Guide, {}, {}, {{0, 0}, {1, 1}}});
    const Scoreboard& board = results.figures.against(standard);
    for (std::size_t index = 0; index < board.groups.size(); ++index) {
        const GroupScores& cohort = board.groups[index];
        ChartSeries dots = makeCohortSeries(results, board, cohort, Style::Dots);
        for (const ReaderRoc& reader :
             results.roc.empty() ? std::span<const ReaderRoc>() : results.roc[condition].readers) {
            if (!reader.auc.value || !std::ranges::contains(cohort.raters, reader.rater))
                continue;
            ChartSeries& line = chart.series.emplace_back(
                makeCohortSeries(results, board, cohort, cohort.raters.size() > 1 ? Style::ThinLine : Style::Line));
            line.name = dots.name.empty() ? std::string()
                                          : message("%1, AUC %2", std::exchange(dots.name, {}),
                                                    figureText(results.roc[condition].cohortAucs[index].value));
            for (const RocPoint& point : reader.points)
                line.points.push_back({point.falsePositiveRate, point.sensitivity});
        }
        for (const std::size_t rater : cohort.raters) {
            const Confusion& table = board.getReader(rater).byCondition[condition].table;
            const std::optional<double> sensitivity = table.sensitivity();
            const std::optional<double> specificity = table.specificity();
            if (sensitivity && specificity)
                dots.points.push_back({1 - *specificity,
                                       *sensitivity,
                                       {},
                                       {},
                                       message("%1: sensitivity %2, specificity %3", results.raterName(rater),
                                               figureText(sensitivity), figureText(specificity)),
                                       CaseQuery{Kind::Scored, {rater}, condition, standard}});
        }
        if (!dots.points.empty())
            chart.series.push_back(std::move(dots));
    }
    return chart;
}

Chart makeCaseFlowChart(const Results& results) {
    Chart chart = blank(results, "case-flow", message("Flow of cases and readers"), {}, {});
    const Ratings& ratings = results.ratings;
    const StudyConduct& record = results.history.record;
    std::string sample = message("Cases: %1", ratings.cases().size());
    if (record.radiographCount > 0 && record.anonymousRadiographCount == record.radiographCount)
        sample += '\n' + message("Radiographs: %1", record.radiographCount);
    else if (record.radiographCount > 0)
        sample += '\n' + message("Radiographs: %1. Patients: %2.", record.radiographCount, record.patientCount);
    const ReferenceCounts counts = countReferenceCases(results, results.getRocStandard());
    const std::string removed = results.getRocStandard() == Standard::Labels
                                    ? message("Without a label: %1", counts.withoutQuorum)
                                    : message("Too few expert answers: %1", counts.withoutQuorum) + '\n' +
                                          message("Unresolved ties: %1", counts.unresolvedTies);
    std::string referenced = message("With a reference: %1", counts.positives + counts.negatives) + '\n' +
                             message("Present: %1. Absent: %2.", counts.positives, counts.negatives);
    if (counts.resolvedTies > 0)
        referenced += '\n' + message("Resolved ties: %1", counts.resolvedTies);

    const std::size_t expertCount = results.listPeople(ratings.members(Group::Expert)).size();
    const std::size_t studentCount = results.listPeople(ratings.members(Group::Student)).size();
    const std::size_t excludedCount = results.listExcludedPeople().size();
    const auto incompleteCount =
        std::min<std::size_t>(excludedCount, std::ranges::count_if(record.exclusions, &Exclusion::isAutomatic));
    chart.flow = {{sample},
                  {message("Cases × %1 conditions: %2", ratings.conditions().size(), counts.total), removed},
                  {referenced},
                  {message("Readers enrolled: %1", expertCount + studentCount + excludedCount),
                   message("Below the minimum completion: %1", incompleteCount) + '\n' +
                       message("Excluded by the coordinator: %1", excludedCount - incompleteCount),
                   true},
                  {message("Readers analysed: %1", expertCount + studentCount) + '\n' +
                   message("Experts: %1. Students: %2.", expertCount, studentCount)}};
    return chart;
}

std::vector<Chart> all(const Results& results) {
    std::vector<Chart> found = {makeCaseFlowChart(results), makeCohortChart(results, results.mainStandard)};
    if (Chart primary = makePrimaryChart(results, results.mainStandard); primary.id == "primary")
        found.push_back(std::move(primary));
    for (const Standard standard : results.standards())
        found.insert(found.end(),
                     {readers(results, standard), differences(results, standard), conditions(results, standard)});
    found.insert(found.end(), {kappa(results), pairs(results), trend(results, Predictor::Frequency),
                               trend(results, Predictor::Kappa), trend(results, Predictor::Both)});
    for (std::size_t condition = 0; condition < results.roc.size(); ++condition)
        if (std::ranges::any_of(results.roc[condition].readers,
                                [](const ReaderRoc& one) { return one.auc.value.has_value(); }))
            found.push_back(roc(results, condition));
    std::erase_if(found, [](const Chart& chart) {
        return chart.flow.empty() && std::ranges::all_of(chart.series, [](const ChartSeries& series) {
                   return series.points.empty() || series.style == Style::Dashes || series.style == Style::Guide;
               });
    });
    return found;
}

} // namespace pantomo::charts
