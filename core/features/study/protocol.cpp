#include "core/features/study/protocol.h"

#include "core/base/message.h"
#include "core/domain/stored_text.h"

#include <algorithm>
#include <cmath>

namespace pantomo {
namespace {

void validateArms(const Protocol& protocol) {
    constexpr std::size_t maxArmCount = 6;
    constexpr int maxWashoutDays = 3650;
    if (protocol.arms.size() == 1 || protocol.arms.size() > maxArmCount)
        throw Error("a crossover needs from 2 to %1 arms", maxArmCount);
    if (protocol.washoutDays < 0 || protocol.washoutDays > maxWashoutDays)
        throw Error("the washout must be from 0 to %1 days", maxWashoutDays);
    for (const Arm& arm : protocol.arms)
        if (arm.name.empty() || std::ranges::count(protocol.arms, arm.name, &Arm::name) > 1)
            throw Error("each arm needs a name of its own");
    if (protocol.readsArms(Group::Expert) && !protocol.arms.front().aidModel.empty())
        throw Error("the experts' answers in the first arm are the reference, so that arm must be unaided");
    const std::optional<PrimaryComparison>& primary = protocol.plan.primary;
    if (!primary || protocol.sampling.method == SamplingMethod::Imported)
        return;
    for (const auto& [group, arm] :
         {std::pair(primary->first, primary->firstName), {primary->second, primary->secondName}})
        if (isPerson(group) && !arm.empty() &&
            !(protocol.readsArms(group) && std::ranges::contains(protocol.arms, arm, &Arm::name)))
            throw Error("the primary comparison names the arm '%1', which these readers do not read", arm);
}

} // namespace

const std::vector<std::string>& samplingMethodIds() {
    static const std::vector<std::string> ids = {"model_errors", "random",      "stratified",
                                                 "hand_picked",  "crop_folder", "imported"};
    return ids;
}

const std::vector<std::string>& labelChoiceIds() {
    static const std::vector<std::string> ids = {"any", "report", "imported"};
    return ids;
}

const std::vector<std::string>& getCaseUnitIds() {
    static const std::vector<std::string> ids = {"tooth", "radiograph"};
    return ids;
}

std::vector<StudyCondition> withKeys(const std::vector<Condition>& conditions) {
    std::vector<StudyCondition> ungraded;
    ungraded.reserve(conditions.size());
    for (const Condition& condition : conditions)
        ungraded.emplace_back(condition).grades.clear();
    return ungraded;
}

Protocol protocolFor(const Ratings& ratings, const std::vector<Condition>& known) {
    Protocol protocol;
    protocol.sampling.method = SamplingMethod::Imported;
    // A table does not say which cases each reader was assigned.
    protocol.minimumCompletion = 0;
    protocol.hasAutomaticQuorum = false;
    for (const std::string& id : ratings.conditions()) {
        const auto found = std::ranges::find(known, id, &Condition::id);
        protocol.conditions.push_back({found != known.end() ? shownCondition(*found) : Condition{id, id}});
    }
    return protocol;
}

std::vector<Arm> makeAidedArms(const std::string& model) {
    return {{"unaided", {}, {}}, {"aided", model, {}}};
}

PrimaryComparison makeDefaultPrimary(const Protocol& protocol) {
    if (protocol.arms.size() < 2)
        return {};
    return {Group::Student,
            Group::Student,
            Standard::Majority,
            0,
            protocol.arms[1].name,
            protocol.arms[0].name,
            protocol.confidenceLevels > 0 ? Metric::Auc : Metric::Mcc};
}

AnalysisPlan getExpectedPlan(const Protocol& protocol, const std::vector<Rater>& people) {
    AnalysisPlan plan = protocol.plan;
    if (protocol.hasAutomaticQuorum && plan.quorum <= AnalysisPlan().quorum)
        plan.quorum = std::ranges::count(people, Group::Expert, &Rater::group) == 1 ? 1 : AnalysisPlan().quorum;
    return plan;
}

void validate(const Protocol& protocol) {
    if (protocol.name.find_first_not_of(" \t") == std::string::npos)
        throw Error("a study needs a name");
    if (protocol.conditions.empty())
        throw Error("a study needs at least one condition");
    const Sampling& sampling = protocol.sampling;
    if (std::min({sampling.truePositives, sampling.falsePositives, sampling.falseNegatives, sampling.randomCases,
                  sampling.perCondition, sampling.withoutFindings, protocol.repeats, protocol.practice}) < 0)
        throw Error("a number of cases cannot be negative");
    if (std::isnan(protocol.minimumCompletion) || protocol.minimumCompletion < 0 || protocol.minimumCompletion > 1)
        throw Error("the minimum completion must be from 0 to 100%");
    constexpr int maxLevelCount = 10;
    if (protocol.confidenceLevels < 0 || protocol.confidenceLevels == 1 || protocol.confidenceLevels > maxLevelCount)
        throw Error("a confidence scale has from 2 to %1 levels", maxLevelCount);
    for (const StudyCondition& condition : protocol.conditions)
        if (std::ssize(condition.grades) > Ratings::maxGrade)
            throw Error("'%1' has more than %2 grades", condition.id, Ratings::maxGrade);
    if (protocol.needsWholeImages() && sampling.method == SamplingMethod::CropFolder)
        throw Error("ready-made crops have no whole image to show");
    validateArms(protocol);
    validate(protocol.plan);
}

} // namespace pantomo
