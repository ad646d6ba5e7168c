#include "core/features/agreement/methods.h"

#include "core/base/ids.h"
#include "core/base/installation.h"
#include "core/features/agreement/outcome.h"
#include "core/features/study/study_events.h"
#include "core/formats/documents/table.h"

#include <array>
#include <ranges>

namespace pantomo {
namespace {

using Sentences = std::vector<std::string>;

constexpr std::array<std::string_view, 4> caseChangeEventIds = {"case_replaced", "case_exchanged", "case_removed",
                                                                "radiograph_replaced"};

std::string formatReaderCount(std::size_t count) {
    return count == 1 ? message("1 reader") : message("%1 readers", count);
}

/// Whether Pantomo showed no case to any reader, in which case the protocol's reading conditions did not apply.
bool isReadElsewhere(const Results& results) {
    return results.protocol.sampling.method == SamplingMethod::Imported || results.history.record.isFullyImported;
}

std::string describeRange(const std::vector<std::size_t>& values) {
    const auto [low, high] = std::ranges::minmax(values);
    return low == high ? std::to_string(low) : message("%1 to %2", low, high);
}

/// The included people's raters that have an answer.
std::vector<std::size_t> listActiveRaters(const Ratings& ratings, std::initializer_list<Group> groups) {
    std::vector<std::size_t> raters;
    for (const Group group : groups)
        raters.append_range(ratings.members(group));
    std::erase_if(raters, [&](std::size_t rater) { return ratings.getCaseIndices(rater).empty(); });
    return raters;
}

void describeCases(Sentences& text, const Results& results) {
    const Protocol& protocol = results.protocol;
    const Ratings& ratings = results.ratings;
    const StudyConduct& record = results.history.record;
    Sentences conditions;
    for (const StudyCondition& condition : protocol.conditions)
        conditions.push_back(condition.name);
    text.push_back(message("Each of %1 cases was assessed for: %2.", ratings.cases().size(), joined(conditions)));
    if (record.radiographCount > 0 && record.anonymousRadiographCount == record.radiographCount)
        text.push_back(message("The cases came from %1 radiographs without patient identifiers, so each radiograph "
                               "was treated as one patient.",
                               record.radiographCount));
    else if (record.radiographCount > 0)
        text.push_back(
            message("The cases came from %1 radiographs of %2 patients.", record.radiographCount, record.patientCount));
    else if (std::ranges::none_of(ratings.cases(), &std::string::empty, &RatedCase::patient) &&
             CaseClusters(ratings).count < ratings.cases().size())
        text.push_back(message("The cases came from %1 patients or radiographs.", CaseClusters(ratings).count));
    if (record.anonymousRadiographCount > 0 && record.anonymousRadiographCount < record.radiographCount)
        text.push_back(message("The patient was unknown for %1 of the radiographs, and each of those was treated as "
                               "one patient.",
                               record.anonymousRadiographCount));
    if (protocol.synthetic)
        text.push_back(message("The images were synthetic."));
    text.push_back(describeSampling(protocol));
    if (!protocol.notes.empty())
        text.push_back(describeStudyEvents(protocol.notes));
    if (!protocol.shortfalls.empty())
        text.push_back(message("Fewer cases were available than planned."));
    if (std::ranges::any_of(results.history.log, [](const LogEntry& entry) {
            return std::ranges::contains(caseChangeEventIds, entry.event.id);
        }))
        text.push_back(message("Before reading began, the coordinator replaced or removed cases, as the log records."));
    if (protocol.isEnriched())
        text.push_back(message("This is an enriched sample, so its figures are no estimate for a population."));
}

void describeReaders(Sentences& text, const Results& results) {
    const Ratings& ratings = results.ratings;
    const std::size_t expertCount = results.listPeople(listActiveRaters(ratings, {Group::Expert})).size();
    const std::size_t studentCount = results.listPeople(listActiveRaters(ratings, {Group::Student})).size();
    const std::string experts = expertCount == 1 ? message("1 expert") : message("%1 experts", expertCount);
    const std::string students = studentCount == 1 ? message("1 student") : message("%1 students", studentCount);
    text.push_back(expertCount > 0 && studentCount > 0
                       ? message("The analysis included %1 and %2.", experts, students)
                       : message("The analysis included %1.", studentCount > 0 ? students : experts));
    std::vector<std::size_t> simulated = listActiveRaters(ratings, {Group::Expert, Group::Student});
    std::erase_if(simulated, [&](std::size_t rater) { return !ratings.raters()[rater].simulated; });
    if (!simulated.empty())
        text.push_back(
            message("The answers of %1 were simulated.", formatReaderCount(results.listPeople(simulated).size())));
}

void describeModels(Sentences& text, const Results& results) {
    for (const std::size_t model : results.ratings.members(Group::Model)) {
        const std::string& name = results.ratings.raters()[model].name;
        const bool isOnlyModel = results.ratings.members(Group::Model).size() == 1;
        Sentences thresholds;
        std::size_t conditionCount = 0;
        for (std::size_t index = 0; index < results.protocol.conditions.size(); ++index) {
            const StudyCondition& condition = results.protocol.conditions[index];
            conditionCount += results.ratings.hasScores(model, index) ||
                                      std::ranges::any_of(results.ratings.answers(model, index), isDecided)
                                  ? 1
                                  : 0;
            for (const ModelThreshold& threshold : results.protocol.thresholds)
                if (threshold.condition == condition.id && (isOnlyModel || threshold.model == name))
                    thresholds.push_back(condition.name + ' ' + figureText(threshold.value) +
                                         (condition.experimental ? message(" (experimental)") : ""));
        }
        // In a study of format 1, one reader named "Model" stands for the protocol's models.
        const std::string title = isOnlyModel && name == "Model" && !results.protocol.models.empty()
                                      ? joined(results.protocol.models, "; ")
                                      : name;
        text.push_back(message("The model '%1' was scored as a reader of its own and assessed %2 of the conditions.",
                               title, conditionCount));
        if (const std::string shortTitle = results.getCohortTitle({Group::Model, name});
            !isOnlyModel && shortTitle != name)
            text.push_back(message("The tables call it '%1'.", shortTitle));
        if (!thresholds.empty())
            text.push_back(message("Its thresholds were: %1.", joined(thresholds)));
    }
}

void describeArms(Sentences& text, const Results& results) {
    const Protocol& protocol = results.protocol;
    if (results.ratings.getArms().empty())
        return;
    text.push_back(message("The reading arms were: %1.", joined(results.ratings.getArms())));
    if (isReadElsewhere(results)) {
        text.push_back(message("The order of the arms and the washout between them were not recorded."));
        return;
    }
    text.push_back(message("They were read in a crossover with a seeded order and a required washout of %1 days.",
                           protocol.washoutDays));
    if (const auto days = results.history.record.shortestWashoutDays)
        text.push_back(message("The shortest washout observed was %1 days.", *days));
    if (const int count = results.history.record.unverifiedWashoutCount; count > 0)
        text.push_back(message("The order and the washout could not be verified for %1 with imported answers.",
                               formatReaderCount(count)));
    for (const Arm& arm : protocol.arms)
        if (!arm.aidModel.empty())
            text.push_back(message("In the arm '%1' only, readers saw the output of '%2'.", arm.name, arm.aidModel));
}

void describeRepeats(Sentences& text, const Results& results) {
    const Ratings& ratings = results.ratings;
    std::vector<std::size_t> raters;
    std::vector<std::size_t> caseCounts;
    for (const PairAgreement& own : results.figures.repeats) {
        std::vector<bool> isRepeated(ratings.cases().size());
        for (std::size_t condition = 0; condition < ratings.conditions().size(); ++condition)
            for (const AnswerColumn repeats = ratings.repeats(own.first, condition);
                 const auto& [item, answer] : std::views::enumerate(repeats))
                if (answer != Answer::None)
                    isRepeated[item] = true;
        raters.push_back(own.first);
        caseCounts.push_back(std::ranges::count(isRepeated, true));
    }
    if (!raters.empty())
        text.push_back(message("For intra-reader agreement, %1 read %2 of the cases a second time; only the first "
                               "reading was scored.",
                               formatReaderCount(results.listPeople(raters).size()), describeRange(caseCounts)));
    else if (results.protocol.repeats > 0)
        text.push_back(message("No reader reached the %1 planned repeats.", results.protocol.repeats));
}

void describeReading(Sentences& text, const Results& results) {
    const Protocol& protocol = results.protocol;
    const std::vector<LogEntry>& log = results.history.log;
    if (protocol.sampling.method == SamplingMethod::Imported)
        return;
    if (isReadElsewhere(results)) {
        text.push_back(message("All answers were collected outside Pantomo and imported, so the reading conditions "
                               "and the blinding were not recorded."));
        return;
    }
    text.push_back(protocol.caseUnit == CaseUnit::Radiograph
                       ? message("Readers marked findings on the teeth of whole de-identified radiographs, each in "
                                 "their own random order.")
                       : message("Readers saw the crops at full resolution, each in their own random order."));
    text.push_back(std::ranges::all_of(protocol.arms, &std::string::empty, &Arm::aidModel)
                       ? message("The reading screen showed no prediction, label or other reader's answer.")
                       : message("The reading screen showed no label or other reader's answer."));
    if (protocol.view.wholeImage && protocol.caseUnit == CaseUnit::Tooth)
        text.push_back(message("They could also view the whole de-identified radiograph."));
    text.push_back(protocol.view.toothNumber ? message("The tooth's number was shown.")
                                             : message("The tooth's number was not shown."));
    if (protocol.view.guide)
        text.push_back(message("A definition and a synthetic example of each condition were available."));
    if (protocol.confidenceLevels > 0)
        text.push_back(message("Confidence was rated on a scale from 1 to %1.", protocol.confidenceLevels));
    for (const StudyCondition& condition : protocol.conditions)
        if (!condition.grades.empty())
            text.push_back(message("%1 was graded as: %2.", condition.name, joined(condition.grades)));
    if (protocol.practice > 0)
        text.push_back(message("Reading began with %1 practice cases, which were not analysed.", protocol.practice));
    if (const int count = results.history.record.importedReaderCount; count > 0)
        text.push_back(message("Answers of %1 were collected elsewhere and imported, under conditions that were not "
                               "recorded.",
                               formatReaderCount(count)));
    else if (std::ranges::contains(log, LogKind::Import, &LogEntry::kind))
        text.push_back(message("Some ratings were collected elsewhere and imported."));
}

void describeAmendments(Sentences& text, const Results& results) {
    const StudyHistory& history = results.history;
    if (history.frozen.empty())
        return;
    const std::string date = history.frozen.substr(0, 10);
    text.push_back(isReadElsewhere(results)
                       ? message("The protocol was frozen on %1, when the ratings were imported.", date)
                       : message("The protocol was frozen at the first answer, on %1.", date));
    const auto amendmentCount = std::ranges::count(history.log, LogKind::Amendment, &LogEntry::kind);
    const auto accessCount = std::ranges::count(history.log, LogKind::Look, &LogEntry::kind);
    text.push_back(amendmentCount == 0   ? message("It was not amended.")
                   : amendmentCount == 1 ? message("It was amended once, as the log records.")
                                         : message("It was amended %1 times, as the log records.", amendmentCount));
    text.push_back(accessCount == 0   ? message("The log records no look at the results while the study was open.")
                   : accessCount == 1 ? message("Results were viewed once while the study was open.")
                                      : message("Results were viewed %1 times while the study was open.", accessCount));
}

void describeCompletion(Sentences& text, const Results& results) {
    const Ratings& ratings = results.ratings;
    std::vector<std::size_t> caseCounts;
    Completeness missing;
    for (const std::size_t rater : listActiveRaters(ratings, {Group::Expert, Group::Student})) {
        caseCounts.push_back(ratings.getCaseIndices(rater).size());
        missing.cannotAssess += results.figures.completeness[rater].cannotAssess;
        missing.unanswered += results.figures.completeness[rater].unanswered;
    }
    if (!caseCounts.empty())
        text.push_back(message("Each analysed reader answered %1 cases.", describeRange(caseCounts)));
    text.push_back(missing.cannotAssess + missing.unanswered == 0
                       ? message("No answer was missing.")
                       : message("Over all cases and conditions, \"cannot assess\" (n = %1) and answers not given "
                                 "(n = %2) were treated as missing.",
                                 missing.cannotAssess, missing.unanswered));
    const std::size_t excludedCount = results.listExcludedPeople().size();
    const auto incompleteCount = std::min<std::size_t>(
        excludedCount, std::ranges::count_if(results.history.record.exclusions, &Exclusion::isAutomatic));
    if (incompleteCount > 0)
        text.push_back(message("The minimum completion of %2% excluded %1.", formatReaderCount(incompleteCount),
                               std::lround(100 * results.protocol.minimumCompletion)));
    if (excludedCount > incompleteCount)
        text.push_back(message("The coordinator excluded %1.", formatReaderCount(excludedCount - incompleteCount)));
    if (const std::size_t flaggedCount = results.listFlaggedPeople().size(); flaggedCount > 0)
        text.push_back(message("The analysis kept %1 with implausibly fast or constant answers.",
                               formatReaderCount(flaggedCount)));
    if (!results.readerSets.empty())
        text.push_back(message("The comparisons are reported with and without these readers."));
}

void describeReference(Sentences& text, const Results& results) {
    const AnalysisPlan& plan = results.protocol.plan;
    if (results.mainStandard == Standard::Labels) {
        const ReferenceCounts labels = countReferenceCases(results, Standard::Labels);
        text.push_back(message("The main reference standard was %1 (present: %2; absent: %3; unknown: %4).",
                               describe(Standard::Labels), labels.positives, labels.negatives, labels.withoutQuorum));
    }
    const ReferenceCounts counts = countReferenceCases(results, Standard::Majority);
    if (counts.withoutQuorum == counts.total && results.mainStandard == Standard::Labels)
        return;
    const std::vector<std::size_t> experts = listActiveRaters(results.ratings, {Group::Expert});
    if (plan.quorum == 1 && results.listPeople(experts).size() == 1) {
        text.push_back(message("The answers of the single expert were the reference."));
        return;
    }
    text.push_back(message("The experts' reference for each case and condition was the answer of more than half of "
                           "those who had answered, given at least %1; each expert was scored against the others only.",
                           plan.quorum));
    if (counts.withoutQuorum > 0)
        text.push_back(message("Too few experts had answered for %1 of the %2 pairs of case and condition, which were "
                               "left out.",
                               counts.withoutQuorum, counts.total));
    const int tieCount = counts.resolvedTies + counts.unresolvedTies;
    if (tieCount == 0)
        text.push_back(message("The whole panel was never tied."));
    else if (plan.ties == TieRule::Adjudicate)
        text.push_back(message("Of the whole panel's %1 ties, %2 were adjudicated and %3 were left out.", tieCount,
                               counts.resolvedTies, counts.unresolvedTies));
    else
        text.push_back(message("The whole panel's %1 ties were %2.", tieCount, describe(plan.ties)));
    int ownTieCount = 0;
    for (const ReaderScores& reader : results.figures.against(Standard::Majority).readers)
        ownTieCount += results.ratings.raters()[reader.rater].group == Group::Expert ? reader.ties : 0;
    if (ownTieCount > 0 && plan.ties == TieRule::Adjudicate)
        text.push_back(
            message("The leave-one-out panels had %1 ties, which were left out unless someone other than the "
                    "scored expert had adjudicated them.",
                    ownTieCount));
    else if (ownTieCount > 0)
        text.push_back(message("The leave-one-out panels' %1 ties were %2.", ownTieCount, describe(plan.ties)));
    const StudyConduct& record = results.history.record;
    if (plan.ties != TieRule::Adjudicate)
        return;
    if (record.blindAdjudicationCount > 0)
        text.push_back(message("For %1 decisions the adjudicator saw only the image and the anonymous votes "
                               "(adjudicators who had not read: %2).",
                               record.blindAdjudicationCount, record.outsideAdjudicatorCount));
    if (record.unblindedAdjudicationCount > 0)
        text.push_back(message("For %1 decisions the adjudicator could see the model's output.",
                               record.unblindedAdjudicationCount));
}

void describeStatistics(Sentences& text, const Results& results) {
    const AnalysisPlan& plan = results.protocol.plan;
    if (results.hasBinaryAnswers()) {
        text.push_back(
            message("The Matthews correlation coefficient (MCC) was computed for each reader and condition, "
                    "and averaged over the conditions whose reference had both classes, and then over a group's "
                    "readers. Groups were compared on the conditions on which both had been scored."));
        text.push_back(
            message("Agreement (%1) was measured by Fleiss' kappa, in Gwet's form for unequal numbers of answers.",
                    groupTitle(plan.kappaGroup)));
    }
    if (std::ranges::any_of(results.ordinal, [](const auto& agreement) { return agreement.has_value(); }))
        text.push_back(message("Agreement on grades was measured by the mean quadratic-weighted kappa over pairs of "
                               "readers, and by Krippendorff's ordinal alpha."));
    if (std::ranges::any_of(results.roc, [](const ConditionRoc& roc) { return !roc.readers.empty(); }))
        text.push_back(message("The area under the ROC curve (AUC) was the empirical one."));
    if (plan.resamples > 0)
        text.push_back(message("The 95% intervals are percentile intervals from %1 bootstrap resamples (seed %2) of "
                               "patients, or of radiographs or cases where the patient was unknown, with the reference "
                               "standard held fixed.",
                               plan.resamples, plan.seed));
    if (plan.resamples > 0 && results.hasBinaryAnswers())
        text.push_back(message("A reader's sensitivity, specificity or predictive value of 0 or 1 has the "
                               "Clopper-Pearson interval instead."));
    if (!results.mrmc.empty() || (results.primary && results.primary->test))
        text.push_back(message("Multi-reader multi-case tests and their intervals used the Obuchowski-Rockette method "
                               "with jackknife covariances over the same units and Hillis's degrees of freedom."));
    text.push_back(plan.readers == ReaderEffect::Random ? message("Readers were treated as a random effect.")
                                                        : message("Readers were treated as a fixed effect."));
    if (!plan.primary || !results.primary)
        return;
    const std::string first = results.getCohortTitle(results.primary->first);
    const std::string second = results.getCohortTitle(results.primary->second);
    const PrimaryComparison& primary = *plan.primary;
    text.push_back(
        primary.margin == 0
            ? message("The primary comparison was superiority of %1 to %2 (%3, averaged over conditions) against %4.",
                      first, second, describe(primary.metric), describe(primary.standard))
            : message("The primary comparison was non-inferiority of %1 to %2 (%3, averaged over conditions) "
                      "against %4, with a margin of %5.",
                      first, second, describe(primary.metric), describe(primary.standard), primary.margin));
    text.push_back(primary.usesObuchowskiRockette()
                       ? message("It was decided by the two-sided 95% Obuchowski-Rockette interval.")
                       : message("It was decided by the two-sided 95% bootstrap interval."));
    text.push_back(message("All other comparisons are exploratory and were not adjusted for multiplicity."));
}

} // namespace

std::string describeSampling(const Protocol& protocol) {
    const Sampling& sampling = protocol.sampling;
    const std::string source =
        message("%1, with the seed %2",
                sampling.split.empty() ? message("all radiographs") : message("the %1 split", sampling.split),
                protocol.plan.seed);
    switch (sampling.method) {
    case SamplingMethod::ModelErrors:
        return message("For each condition, up to %1 true positives, %2 false positives and %3 false negatives of the "
                       "model against the labels were drawn from %4, and no tooth twice.",
                       sampling.truePositives, sampling.falsePositives, sampling.falseNegatives, source);
    case SamplingMethod::Random:
        return message("The teeth were drawn at random from %1.", source);
    case SamplingMethod::Stratified:
        return message("Up to %1 teeth with each condition, by the labels or else by the model, and %2 with none were "
                       "drawn from %3.",
                       sampling.perCondition, sampling.withoutFindings, source);
    case SamplingMethod::HandPicked:
        return message("The teeth were picked by the coordinator.");
    case SamplingMethod::CropFolder:
        return message("The cases were ready-made crops.");
    case SamplingMethod::Imported:
        return message("The ratings were collected outside Pantomo.");
    }
    return {};
}

std::vector<MethodsSection> describeMethods(const Results& results) {
    using Describer = void (*)(Sentences&, const Results&);
    std::vector<MethodsSection> sections;
    const auto addSection = [&](const std::string& title, std::initializer_list<Describer> describers) {
        Sentences text;
        for (const Describer describer : describers)
            describer(text, results);
        if (!text.empty())
            sections.push_back({title, joined(text, " ")});
    };
    addSection(message("Cases"), {describeCases});
    addSection(message("Models"), {describeModels});
    addSection(message("Readers"), {describeReaders, describeCompletion});
    addSection(message("Reading"), {describeReading, describeArms, describeRepeats});
    addSection(message("Reference standard"), {describeReference});
    addSection(message("Statistical analysis"), {describeStatistics, describeAmendments});
    sections.back().text += ' ' + message("The analysis used Pantomo %1.", version());
    return sections;
}

std::string methodsParagraph(const Results& results) {
    Sentences paragraphs;
    for (const MethodsSection& section : describeMethods(results))
        paragraphs.push_back(section.title + '\n' + section.text);
    return joined(paragraphs, "\n\n");
}

} // namespace pantomo
