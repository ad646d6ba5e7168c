#include "core/features/agreement/precision.h"

#include "core/base/message.h"
#include <algorithm>
#include <cmath>

namespace pantomo {

SimulatedDesign designLike(const Selection& selection, const std::vector<Rater>& people) {
    SimulatedDesign design;
    design.cases = static_cast<int>(selection.cases.size());
    design.conditions = static_cast<int>(selection.cases.front().predicted.size());
    design.modelConditions = 0;
    if (!people.empty()) { // until readers are named, the paper's numbers stand in for them
        design.experts = static_cast<int>(std::ranges::count(people, Group::Expert, &Rater::group));
        design.students = static_cast<int>(std::ranges::count(people, Group::Student, &Rater::group));
    }
    double positives = 0;
    double known = 0;
    for (int condition = 0; condition < design.conditions; ++condition) {
        bool assessed = false;
        for (const Candidate& item : selection.cases) {
            const Answer guess =
                isDecided(item.labelled[condition]) ? item.labelled[condition] : item.predicted[condition];
            assessed = assessed || isDecided(item.predicted[condition]);
            positives += guess == Answer::Present ? 1 : 0;
            known += isDecided(guess) ? 1 : 0;
        }
        design.modelConditions += assessed ? 1 : 0;
    }
    if (positives > 0)
        design.prevalence = positives / known;
    return design;
}

ResultTable precisionTable(const SimulatedDesign& design, const ExpectedPrecision& precision) {
    ResultTable table(message("Expected 95% intervals"), {message("Figure"), message("Half-width")});
    const auto add = [&](const std::string& title, std::optional<double> half) {
        if (half)
            table.addRow(title).text("± " + figureText(half, 2));
        else
            table.addRow(title).figure(std::nullopt,
                                       message("it needs more experts, or a group that the design lacks"));
    };
    add(message("One reader's MCC on one condition"), precision.conditionMcc);
    add(message("One reader's mean MCC"), precision.readerMean);
    add(message("A group's mean MCC"), precision.groupMean);
    add(message("Fleiss' kappa on one condition"), precision.kappa);
    add(message("The primary difference"), precision.primaryDifference);
    if (precision.chanceOfNonInferiority && precision.isSingleCondition)
        table.addNote(message("Power: %1%, from 200 simulated studies of one condition with a true difference of %2.",
                              std::lround(100 * *precision.chanceOfNonInferiority), precision.assumedDifference));
    else if (precision.chanceOfNonInferiority)
        table.addNote(message("With two equally good groups, %1% of the simulated studies showed non-inferiority.",
                              std::lround(100 * *precision.chanceOfNonInferiority)));
    table.addNote(
        message("From 40 simulated studies (cases: %1; experts: %2; students: %3), in which each condition is "
                "present in %4% of the cases and readers are about as accurate as in the conditions paper.",
                design.cases, design.experts, design.students, figureText(100 * design.prevalence, 1)));
    return table;
}

void setComparisonKind(PrimaryComparison& primary, ComparisonKind kind) {
    primary.first = kind == ComparisonKind::Arms || kind == ComparisonKind::Groups ? Group::Student : Group::Model;
    primary.second = kind == ComparisonKind::Groups   ? Group::Expert
                     : kind == ComparisonKind::Models ? Group::Model
                                                      : Group::Student;
    primary.firstName = "2";
    primary.secondName = "1";
}

ResultTable makePowerTable(MrmcDesign design, const AnalysisPlan& plan, const std::vector<int>& readerCounts,
                           const std::vector<int>& caseCounts, int studyCount, const Progress& progress) {
    validate(plan);
    const PrimaryComparison& primary = plan.primary.value();
    ResultTable table(
        primary.margin == 0 ? message("Power to show superiority")
                            : message("Power to show non-inferiority at the margin of %1", primary.margin),
        {message("Readers"), message("Cases"), message("Power"), message("Half-width"), message("Coverage")});
    const bool hasPeople = isPerson(primary.first) || isPerson(primary.second);
    for (const int readerCount : hasPeople ? readerCounts : std::vector{1}) {
        for (const int caseCount : caseCounts) {
            design.readerCount = readerCount;
            design.caseCount = caseCount;
            const std::size_t totalCount = (hasPeople ? readerCounts.size() : 1) * caseCounts.size() * studyCount;
            const PowerEstimate estimate = estimatePower(design, plan, studyCount, [&](std::size_t done, std::size_t) {
                progress(table.rows().size() * studyCount + done, totalCount);
            });
            table.addRow(hasPeople ? std::to_string(readerCount) : "–", {}, estimate.power >= 0.8)
                .count(caseCount)
                .number(estimate.power, 2)
                .figure(estimate.medianHalfWidth, describe(Gap::NoVariance))
                .number(estimate.coverage, 2);
        }
    }
    table.addNote(
        message("Each row is from %1 simulated studies (Roe and Metz's model, with an exact reference), analysed "
                "by the Obuchowski-Rockette method. %2: %3 versus %4. Prevalence: %5.",
                studyCount, describe(primary.metric), figureText(design.baseline + design.difference),
                figureText(design.baseline), design.prevalence));
    return table;
}

} // namespace pantomo
