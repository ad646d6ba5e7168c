#include "core/features/study/adjudication.h"

#include "core/base/qt/convert.h"
#include "core/domain/stored_text.h"
#include "core/features/study/reading.h"

#include <algorithm>

namespace pantomo {
namespace {

/// Returns the name as the study spells it.
std::string validateAdjudicator(const Study& study, const Adjudicator& adjudicator) {
    study.requireOpen();
    std::string name = toQt(adjudicator.name).trimmed().toStdString();
    if (name.empty())
        throw Error("an adjudicator needs a name");
    const std::vector<StudyReader> people = study.people();
    const auto reader =
        std::ranges::find(people, caseFolded(name), [](const StudyReader& person) { return caseFolded(person.name); });
    if (reader == people.end()) {
        if (!adjudicator.isOutside)
            throw Error("'%1' is not a reader of the study; for an adjudicator who did not read, use --outside", name);
        return name;
    }
    if (reader->group != Group::Expert)
        throw Error("only an expert can adjudicate, and '%1' is a student", reader->name);
    const Protocol protocol = study.protocol();
    if (protocol.readsArms(Group::Expert) &&
        std::ranges::any_of(protocol.arms, [](const Arm& arm) { return !arm.aidModel.empty(); }))
        throw Error("'%1' sees the model's output in an aided arm, so an outside adjudicator is needed", reader->name);
    return reader->name;
}

/// An expert who still has cases to read must not see the other experts' votes.
void requireFinishedReading(const Study& study, const std::string& name) {
    for (const StudyReader& reader : study.store().hasCrops() ? study.people() : std::vector<StudyReader>())
        if (reader.name == name)
            if (const ReadingProgress progress = ProjectReading(study, reader.id).progress();
                progress.answered < progress.total)
                throw Error("'%1' must finish reading before seeing the other experts' votes", name);
}

/// Whether the whole panel is tied, or a panel without one expert other than the adjudicator.
bool needsDecision(const AdjudicationTask& task, Answer ownVote, int quorum) {
    const int voteCount = task.presentVotes + task.absentVotes;
    if (task.presentVotes == task.absentVotes)
        return voteCount >= quorum;
    const int majorityCount = std::max(task.presentVotes, task.absentVotes);
    const bool isInMajority = ownVote == toAnswer(task.presentVotes > task.absentVotes);
    return std::abs(task.presentVotes - task.absentVotes) == 1 && voteCount - 1 >= quorum &&
           majorityCount > (isInMajority ? 1 : 0);
}

} // namespace

Adjudication::Adjudication(const Study& study, Adjudicator adjudicator)
    : study_(study), adjudicator_(std::move(adjudicator)) {
    adjudicator_.name = validateAdjudicator(study, adjudicator_);
    requireFinishedReading(study, adjudicator_.name);
    const Protocol protocol = study.protocol();
    brief_ = makeBrief(protocol, adjudicator_.name);
    const Ratings ratings = study.ratings();
    const std::vector<std::size_t> experts = ratings.getBaselineMembers(Group::Expert);
    const std::optional<std::size_t> decisions = ratings.firstMember(Group::Adjudicator);
    std::vector<StudyCase> cases = study.store().cases();
    std::erase_if(cases, [](const StudyCase& item) { return item.practice; });
    for (std::size_t item = 0; item < std::min(cases.size(), ratings.cases().size()); ++item) {
        for (std::size_t condition = 0; condition < protocol.conditions.size(); ++condition) {
            AdjudicationTask task{cases[item].code, condition, protocol.view.toothNumber ? cases[item].tooth : 0};
            Answer ownVote = Answer::None;
            for (const std::size_t expert : experts) {
                const Answer vote = ratings.answers(expert, condition)[item];
                task.presentVotes += vote == Answer::Present ? 1 : 0;
                task.absentVotes += vote == Answer::Absent ? 1 : 0;
                if (ratings.raters()[expert].name == adjudicator_.name)
                    ownVote = vote;
            }
            if (!needsDecision(task, ownVote, protocol.plan.quorum))
                continue;
            task.decision = decisions ? ratings.answers(*decisions, condition)[item] : Answer::None;
            tasks_.push_back(std::move(task));
            cases_.push_back(cases[item]);
        }
    }
}

Crop Adjudication::getCrop(std::size_t index) const {
    return study_.store().crop(cases_.at(index).id);
}

Crop Adjudication::getWholeImage(std::size_t index) const {
    const StudyCase& item = cases_.at(index);
    return item.image ? Crop{study_.store().getImage(*item.image), item.box} : Crop();
}

void Adjudication::decide(std::size_t index, Answer decision) {
    AdjudicationTask& task = tasks_.at(index);
    adjudicateCase(study_, task.caseCode, brief_.conditions[task.condition].id, decision, adjudicator_);
    task.decision = decision;
}

void adjudicateCase(Study& study, std::string_view caseCode, std::string_view condition, Answer decision,
                    const Adjudicator& adjudicator) {
    Transaction transaction(study.project().database());
    const std::string name = validateAdjudicator(study, adjudicator);
    const std::vector<StudyCondition> conditions = study.protocol().conditions;
    const auto found = std::ranges::find(conditions, condition, &StudyCondition::id);
    if (found == conditions.end())
        throw Error("the study has no condition '%1'", condition);
    const Id item = study.findCase(caseCode).id;
    StudyStore store = study.store();
    const std::vector<StudyReader> readers = store.readers();
    const auto existing = std::ranges::find(readers, Group::Adjudicator, &StudyReader::group);
    const Id reader =
        existing != readers.end() ? existing->id : store.addReader({storedText("(adjudication)"), Group::Adjudicator});

    Answers answers = newestResponses(store.responses(reader))[{item, false}].answers;
    answers.resize(conditions.size());
    answers[found - conditions.begin()] = decision;
    store.addResponse({reader, item, false, answers});
    const std::string verdict = decision == Answer::Present ? storedText("present") : storedText("absent");
    store.log(LogKind::Note, makeEvent("adjudicated", name, condition, caseCode,
                                       makeTerm(isDecided(decision) ? verdict : storedText("undecided"))));
    transaction.commit();
}

} // namespace pantomo
