#include "core/features/agreement/results.h"

#include "core/base/ids.h"
#include "core/domain/condition_catalog.h"
#include "core/domain/stored_text.h"
#include "core/features/agreement/outcome.h"
#include "core/features/study/plan_changes.h"
#include "core/features/study/study.h"
#include "core/stats/patients.h"

#include <QDateTime>
#include <utility>

namespace pantomo {
namespace {

/// The time on a whole radiograph is divided among its teeth, so less of it is plausible for each.
constexpr double minimumSecondsPerToothOfRadiograph = 0.15;

/// A name that is too long for a chart becomes "Model" for a study's only model, and "Pantomo" for the only one that
/// is named by the ids of Pantomo's networks. The methods give the full name.
std::string getModelTitle(const Ratings& ratings, const std::string& name) {
    constexpr std::size_t maxNameLength = 24;
    const auto isOwnModel = [](const Rater& rater) {
        return rater.group == Group::Model && (rater.name.starts_with("segmenter-") || rater.name == "Pantomo");
    };
    if (name.size() <= maxNameLength)
        return translateTerm(name);
    if (std::ranges::count(ratings.raters(), Group::Model, &Rater::group) == 1)
        return groupTitle(Group::Model);
    return isOwnModel({name, Group::Model}) && std::ranges::count_if(ratings.raters(), isOwnModel) == 1 ? "Pantomo"
                                                                                                        : name;
}

/// With no resamples, only arms are compared, since they have no other test.
std::vector<MrmcComparison> compareCohorts(const Results& results, const Progress& progress) {
    const Ratings& ratings = results.ratings;
    const std::vector<Cohort> cohorts = listCohorts(ratings);
    std::vector<std::pair<const Cohort*, const Cohort*>> pairs;
    for (auto first = cohorts.rbegin(); first != cohorts.rend(); ++first)
        for (auto second = first + 1; second != cohorts.rend(); ++second)
            if (results.protocol.plan.resamples > 0 || (first->group == second->group && isPerson(first->group)))
                pairs.emplace_back(&*first, &*second);
    std::vector<MrmcComparison> comparisons;
    if (pairs.empty())
        return comparisons;
    for (const Metric metric : {Metric::Auc, Metric::Sensitivity, Metric::Specificity, Metric::Mcc, Metric::Seconds}) {
        const MrmcAnalysis analysis(ratings, results.protocol.plan, results.getRocStandard(), metric);
        for (const auto& [first, second] : pairs) {
            progress(0, 1);
            const MrmcComparison overall = analysis.compare(*first, *second);
            if (!overall.difference.value)
                continue;
            comparisons.push_back(overall);
            if (overall.conditions.size() > 1)
                for (const std::size_t condition : overall.conditions)
                    comparisons.push_back(analysis.compare(*first, *second, condition));
        }
    }
    return comparisons;
}

std::vector<ReaderSetResult> analyseReaderSets(const Results& results, const Progress& progress) {
    using SetKind = ReaderSetResult::Kind;
    std::vector<ReaderSetResult> sets;
    const auto analyse = [&](SetKind kind, const Ratings& ratings) {
        const AnalysisPlan& plan = results.protocol.plan;
        ReaderSetResult& set = sets.emplace_back(
            kind, scoreReaders(ratings, plan, results.mainStandard, Resampling(ratings, plan), progress));
        if (plan.primary)
            set.primary = estimatePrimary(ratings, plan, set.board);
    };
    if (!results.listExcludedPeople().empty()) {
        Ratings ratings = results.ratings;
        for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater)
            ratings.setExcluded(rater, false);
        analyse(SetKind::WithExcluded, ratings);
    }
    if (const std::vector<std::string> flagged = results.listFlaggedPeople(); !flagged.empty()) {
        Ratings ratings = results.ratings;
        for (const std::string& name : flagged)
            excludeReader(ratings, name);
        analyse(SetKind::WithoutFlagged, ratings);
    }
    if (!sets.empty())
        sets.insert(sets.begin(),
                    {SetKind::AsAnalysed, results.figures.against(results.mainStandard), results.primary});
    return sets;
}

} // namespace

Results Results::of(const Study& study) {
    return {study.protocol(), study.history(), study.ratings()};
}

Results Results::of(Ratings ratings, const std::optional<ProtocolFile>& protocol) {
    Results results{protocolFor(ratings, ConditionCatalog::getBuiltIn().getConditions())};
    if (protocol) {
        std::vector<StudyCondition> conditions = results.protocol.conditions;
        const std::vector<StudyCondition>& listed = protocol->protocol.conditions;
        for (StudyCondition& condition : conditions) {
            if (const auto found = std::ranges::find(listed, condition.id, &Condition::id); found != listed.end())
                condition = *found;
            else if (!listed.empty())
                throw Error("the table has the condition '%1', which the protocol does not list", condition.id);
        }
        results = {protocol->protocol, protocol->history};
        results.protocol.conditions = conditions;
        if (!results.protocol.arms.empty())
            ratings.setBaselineArm(results.protocol.arms.front().name);
        for (const Exclusion& exclusion : results.history.record.exclusions)
            excludeReader(ratings, exclusion.reader);
    }
    results.ratings = std::move(ratings);
    return results;
}

void Results::changePlan(const AnalysisPlan& plan) {
    const std::vector<LogEvent> changes = changesBetween(std::exchange(protocol.plan, plan), plan);
    if (!changes.empty() && !history.frozen.empty())
        history.log.push_back({QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString(), LogKind::Amendment,
                               makeSequence(changes)});
}

void Results::excludeReaders(const std::vector<std::string>& names, double minimumCompletion) {
    for (const std::string& name : names) {
        if (!excludeReader(ratings, name))
            throw Error("there is no expert or student '%1' to exclude", name);
        if (!std::ranges::contains(history.record.exclusions, name, &Exclusion::reader))
            history.record.exclusions.push_back({name});
    }
    for (const std::string& name : excludeIncompleteReaders(ratings, minimumCompletion)) {
        protocol.minimumCompletion = minimumCompletion;
        history.record.exclusions.push_back({name, {}, true});
    }
}

void Results::setBaselineArm(const std::string& arm) {
    fromId<int>(arm, ratings.getArms());
    ratings.setBaselineArm(arm);
    if (protocol.arms.empty())
        for (const std::string& name : ratings.getArms())
            protocol.arms.push_back({name});
    std::ranges::stable_partition(protocol.arms, [&](const Arm& one) { return one.name == arm; });
}

void Results::compute(Intervals intervals, const Progress& progress) {
    AnalysisPlan plan = protocol.plan;
    if (intervals == Intervals::Without)
        plan.resamples = 0;
    figures = computeFigures(ratings, plan, progress);
    mainStandard = chooseMainStandard(ratings, plan);
    quality = assessReaders(ratings, figures,
                            protocol.caseUnit == CaseUnit::Radiograph ? minimumSecondsPerToothOfRadiograph
                                                                      : defaultMinimumSeconds);
    isPrimaryPending = plan.primary && plan.primary->usesObuchowskiRockette() && intervals == Intervals::Without;
    primary = plan.primary && !isPrimaryPending ? estimatePrimary(ratings, plan, figures.against(mainStandard))
                                                : std::nullopt;
    if (!ratings.firstMember(Group::Report) && mainStandard == Standard::Labels)
        mainStandard = Standard::Majority;
}

void Results::runChecks(const Progress& progress) {
    checks.clear();
    roc.clear();
    ordinal.clear();
    const Resampling resampling(ratings, protocol.plan);
    const std::size_t conditionCount = ratings.conditions().size();
    for (std::size_t condition = 0; condition < conditionCount; ++condition) {
        progress(condition, conditionCount + 2);
        checks.push_back(checkCondition(ratings, protocol.plan, condition));
        roc.push_back(analyseRoc(ratings, protocol.plan, getRocStandard(), condition, resampling));
        ordinal.push_back(measureOrdinalAgreement(ratings, protocol.plan, condition, resampling));
    }
    mrmc = compareCohorts(*this, [&](std::size_t, std::size_t) { progress(conditionCount, conditionCount + 2); });
    readerSets =
        analyseReaderSets(*this, [&](std::size_t, std::size_t) { progress(conditionCount + 1, conditionCount + 2); });
}

std::string Results::raterName(std::size_t rater) const {
    const Rater& who = ratings.raters()[rater];
    std::string name = isPerson(who.group) ? who.name : translateTerm(who.name);
    if (who.group == Group::Model)
        name = getModelTitle(ratings, who.name);
    if (who.simulated && !who.name.contains("imulated"))
        name = message("%1 (sim.)", name);
    return who.arm.empty() ? name : name + " · " + who.arm;
}

std::string Results::getCohortTitle(const Cohort& cohort) const {
    if (cohort.group == Group::Model)
        return getModelTitle(ratings, cohort.name);
    return cohort.name.empty() ? groupTitle(cohort.group) : message("%1 (%2)", groupTitle(cohort.group), cohort.name);
}

std::string Results::getDifferenceTitle(const Cohort& first, const Cohort& second) const {
    return getCohortTitle(first) + " − " + getCohortTitle(second);
}

std::string Results::getCohortId(const Cohort& cohort) const {
    const std::string& group = idOf(cohort.group, groupIds());
    if (cohort.name.empty() || (cohort.group == Group::Model && ratings.members(Group::Model).size() == 1))
        return group;
    return cohort.group == Group::Model && !std::ranges::contains(groupIds(), cohort.name) ? cohort.name
                                                                                           : group + '/' + cohort.name;
}

std::vector<std::string> Results::listPeople(std::span<const std::size_t> raters) const {
    std::vector<std::string> names;
    for (const std::size_t rater : raters)
        if (const Rater& who = ratings.raters()[rater]; isPerson(who.group) && !std::ranges::contains(names, who.name))
            names.push_back(who.name);
    return names;
}

std::vector<std::string> Results::listExcludedPeople() const {
    std::vector<std::size_t> raters;
    for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater)
        if (ratings.raters()[rater].excluded)
            raters.push_back(rater);
    return listPeople(raters);
}

std::vector<std::string> Results::listFlaggedPeople() const {
    std::vector<std::size_t> raters;
    for (std::size_t rater = 0; rater < quality.size(); ++rater)
        if (quality[rater].isFlagged() && !ratings.raters()[rater].excluded)
            raters.push_back(rater);
    return listPeople(raters);
}

bool Results::hasSimulatedReaders() const {
    return std::ranges::any_of(ratings.raters(), &Rater::simulated);
}

bool Results::hasBinaryAnswers() const {
    for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater)
        for (std::size_t condition = 0;
             isScored(ratings.raters()[rater].group) && condition < ratings.conditions().size(); ++condition)
            if (std::ranges::any_of(ratings.answers(rater, condition), isDecided))
                return true;
    return false;
}

std::vector<Standard> Results::standards() const {
    std::vector<Standard> found = {Standard::Majority, Standard::LikeForLike};
    if (ratings.firstMember(Group::Report))
        found.push_back(Standard::Labels);
    return found;
}

std::vector<std::string> Results::caveats() const {
    std::vector<std::string> all = listVerdictCaveats(*this);
    all.append_range(listDataCaveats());
    return all;
}

std::vector<std::string> Results::listDataCaveats() const {
    std::vector<std::string> found;
    if (isProvisional())
        found.push_back(message("Provisional: reading is not complete"));
    else if (!figures.complete)
        found.push_back(message("Closed with answers missing"));
    if (history.record.unverifiedWashoutCount > 0)
        found.push_back(message("The washout of imported answers is unverified"));
    if (protocol.isEnriched())
        found.push_back(message("Enriched sample: no estimate for a population"));
    if (const auto few = fewPatients(countPatients(ratings)))
        found.push_back(*few);
    if (const std::size_t count = listExcludedPeople().size(); count > 0)
        found.push_back(message("Excluded readers: %1", count));
    if (const std::size_t count = listFlaggedPeople().size(); count > 0)
        found.push_back(message("Readers flagged as too fast or constant: %1", count));
    if (history.record.trainingRadiographCount > 0)
        found.push_back(message("Includes radiographs of a model's training patients"));
    if (history.record.unblindedAdjudicationCount > 0 && protocol.plan.ties == TieRule::Adjudicate)
        found.push_back(message("Some ties were adjudicated with the model's output in view"));
    if (std::ranges::any_of(protocol.conditions, &StudyCondition::experimental))
        found.push_back(message("Includes experimental predictions"));
    if (protocol.synthetic)
        found.push_back(message("Synthetic images"));
    if (hasSimulatedReaders())
        found.push_back(message("Simulated readers"));
    return found;
}

} // namespace pantomo
