#include "core/features/study/reading.h"

#include "core/base/message.h"
#include "core/features/study/session.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pantomo {
namespace {

int normalizeGrade(const StudyCondition& condition, Answer answer, int grade) {
    if (condition.grades.empty() || !isDecided(answer))
        return -1;
    if (answer == Answer::Absent && grade <= 0)
        return 0;
    if (answer == Answer::Absent || grade < 1 || grade > std::ssize(condition.grades))
        throw Error("%1: a present finding needs a grade from 1 to %2, and an absent one has none", condition.name,
                    condition.grades.size());
    return grade;
}

double normalizeConfidence(const StudyCondition& condition, Answer answer, double confidence, int levelCount) {
    if (!isDecided(answer))
        return std::numeric_limits<double>::quiet_NaN();
    if (answer == Answer::Absent && (std::isnan(confidence) || confidence < 0))
        return 1;
    if (std::isnan(confidence) || confidence < 1 || confidence > levelCount || confidence != std::floor(confidence))
        throw Error("%1: rate the confidence from 1 to %2", condition.name, levelCount);
    return confidence;
}

} // namespace

bool TaskAnswer::operator==(const TaskAnswer& other) const {
    return answers == other.answers && grades == other.grades &&
           std::ranges::equal(confidences, other.confidences, [](double left, double right) {
               return left == right || (std::isnan(left) && std::isnan(right));
           });
}

TaskAnswer normalizeAnswer(const Brief& brief, TaskAnswer answer) {
    const std::size_t count = brief.conditions.size();
    const auto hasValidSize = [&](const auto& values) { return values.empty() || values.size() == count; };
    if (answer.answers.size() != count || std::ranges::contains(answer.answers, Answer::None) ||
        !hasValidSize(answer.grades) || !hasValidSize(answer.confidences))
        throw Error("an answer must cover all %1 conditions", count);
    const bool isGraded =
        std::ranges::any_of(brief.conditions, [](const Condition& condition) { return !condition.grades.empty(); });
    answer.grades.resize(isGraded ? count : 0, -1);
    answer.confidences.resize(brief.confidenceLevels > 0 ? count : 0, -1);
    for (std::size_t index = 0; index < answer.grades.size(); ++index)
        answer.grades[index] = normalizeGrade(brief.conditions[index], answer.answers[index], answer.grades[index]);
    for (std::size_t index = 0; index < answer.confidences.size(); ++index)
        answer.confidences[index] = normalizeConfidence(brief.conditions[index], answer.answers[index],
                                                        answer.confidences[index], brief.confidenceLevels);
    return answer;
}

void requireOpenSession(const Brief& brief) {
    if (!brief.opensAt.empty())
        throw Error("the washout before session %1 lasts until %2", brief.session + 1, formatUtcTime(brief.opensAt));
}

std::optional<int> ReadingProgress::minutesLeft() const {
    constexpr std::size_t minute = 60000;
    if (!medianMilliseconds)
        return std::nullopt;
    return static_cast<int>(((total - answered) * *medianMilliseconds + minute - 1) / minute);
}

std::size_t Reading::resumePosition() const {
    return std::ranges::find_if_not(tasks_, &ReadingTask::isAnswered) - tasks_.begin();
}

ReadingProgress progressOf(const std::vector<ReadingTask>& tasks) {
    ReadingProgress progress{0, tasks.size()};
    std::vector<int> times;
    for (const ReadingTask& task : tasks) {
        progress.answered += task.isAnswered() ? 1 : 0;
        if (task.milliseconds > 0)
            times.push_back(task.milliseconds);
    }
    // The median, because a coffee break is no guide to the next case.
    const auto middle = times.begin() + std::ssize(times) / 2;
    std::ranges::nth_element(times, middle);
    if (times.size() >= 3)
        progress.medianMilliseconds = *middle;
    return progress;
}

std::pair<std::size_t, std::size_t> Reading::getScreenRange(std::size_t position) const {
    const std::size_t screen = tasks_.at(position).screen;
    std::size_t first = position;
    std::size_t end = position + 1;
    while (first > 0 && tasks_[first - 1].screen == screen)
        --first;
    while (end < tasks_.size() && tasks_[end].screen == screen)
        ++end;
    return {first, end};
}

Crop Reading::crop(std::size_t position) const {
    return brief_.caseUnit == CaseUnit::Radiograph ? getWholeImage(position) : getToothCrop(position);
}

void Reading::answer(std::size_t position, const TaskAnswer& answer, int milliseconds) {
    answerScreen(position, {answer}, milliseconds);
}

void Reading::answer(std::size_t position, const Answers& answers, int milliseconds) {
    answer(position, TaskAnswer{answers, {}, {}}, milliseconds);
}

void Reading::answerScreen(std::size_t firstPosition, const std::vector<TaskAnswer>& answers, int milliseconds) {
    if (firstPosition >= tasks_.size() || answers.size() > tasks_.size() - firstPosition)
        throw Error("there is no case %1; this reader has %2", firstPosition + answers.size(), tasks_.size());
    std::vector<ReadingTask> updated;
    for (const TaskAnswer& answer : answers) {
        TaskAnswer normalized = normalizeAnswer(brief_, answer);
        ReadingTask task = tasks_[firstPosition + updated.size()];
        task.answers = std::move(normalized.answers);
        task.grades = std::move(normalized.grades);
        task.confidences = std::move(normalized.confidences);
        const std::int64_t added = (std::max(0, milliseconds) + std::ssize(answers) - 1) / std::ssize(answers);
        task.milliseconds =
            static_cast<int>(std::min<std::int64_t>(task.milliseconds + added, std::numeric_limits<int>::max()));
        updated.push_back(std::move(task));
    }
    save(firstPosition, updated);
    std::ranges::move(updated, tasks_.begin() + static_cast<std::ptrdiff_t>(firstPosition));
}

ProjectReading::ProjectReading(const Study& study, Id reader) : study_(study), reader_(reader) {
    const Protocol protocol = study.protocol();
    Session session = getCurrentSession(study, reader);
    brief_ = makeBrief(protocol, study.reader(reader).name);
    brief_.session = session.index;
    brief_.sessionCount = session.count;
    brief_.opensAt = session.opensAt;
    if (!session.isOpen())
        return;
    if (const auto arm = std::ranges::find(protocol.arms, session.arm, &Arm::name); arm != protocol.arms.end()) {
        brief_.arm = arm->name;
        brief_.instruction = arm->instruction;
        brief_.aidModel = arm->aidModel;
    }
    order_ = std::move(session.tasks);
    const std::vector<StudyCase> cases = study.store().cases();
    auto responses = newestResponses(study.store().responses(reader), session.arm);
    for (std::size_t position = 0; position < order_.size(); ++position) {
        const StudyTask& task = order_[position];
        const StudyCase& item = *std::ranges::lower_bound(cases, task.studyCase, {}, &StudyCase::id);
        const Response& response = responses[{task.studyCase, task.repeat}];
        std::size_t screen = 0;
        if (position > 0) {
            const bool continuesScreen = protocol.caseUnit == CaseUnit::Radiograph && item.image == images_.back() &&
                                         task.repeat == order_[position - 1].repeat;
            screen = tasks_.back().screen + (continuesScreen ? 0 : 1);
        }
        tasks_.push_back({item.practice,
                          protocol.view.toothNumber ? item.tooth : 0,
                          response.answers,
                          response.milliseconds,
                          response.grades,
                          response.confidences,
                          {},
                          screen});
        images_.push_back(item.image);
        imageTargets_.push_back(item.image ? item.box : Box());
    }
    if (!brief_.aidModel.empty())
        loadAid();
}

void ProjectReading::loadAid() {
    const std::vector<StudyReader> readers = study_.store().readers();
    const auto model = std::ranges::find_if(readers, [&](const StudyReader& reader) {
        return reader.group == Group::Model && reader.name == brief_.aidModel;
    });
    if (model == readers.end())
        throw Error("the study has no model '%1'", brief_.aidModel);
    auto outputs = newestResponses(study_.store().responses(model->id));
    for (std::size_t position = 0; position < tasks_.size(); ++position) {
        Response& output = outputs[{order_[position].studyCase, false}];
        output.answers.resize(brief_.conditions.size());
        output.probabilities.resize(brief_.conditions.size(), -1);
        for (std::size_t index = 0; index < output.answers.size(); ++index)
            tasks_[position].aid.push_back({output.answers[index], output.probabilities[index]});
    }
}

Crop ProjectReading::getToothCrop(std::size_t position) const {
    return study_.store().crop(order_.at(position).studyCase);
}

Crop ProjectReading::getWholeImage(std::size_t position) const {
    const std::optional<Id>& image = images_.at(position);
    return image ? Crop{study_.store().getImage(*image), getTarget(position)} : Crop();
}

Answers ProjectReading::feedback(std::size_t position) const {
    if (!tasks_.at(position).practice || !tasks_[position].isAnswered())
        return {};
    for (const StudyReader& source : study_.store().readers())
        if (source.group == Group::Report)
            for (const Response& labels : study_.store().responses(source.id))
                if (labels.studyCase == order_[position].studyCase && std::ranges::any_of(labels.answers, isDecided))
                    return labels.answers;
    return {};
}

void ProjectReading::save(std::size_t firstPosition, const std::vector<ReadingTask>& tasks) {
    Transaction transaction(study_.project().database());
    if (brief_.sessionCount > 1)
        requireAcceptedSession(getCurrentSession(study_, reader_), brief_.session);
    std::vector<Response> responses;
    for (const ReadingTask& task : tasks) {
        const StudyTask& stored = order_[firstPosition + responses.size()];
        responses.push_back({reader_,
                             stored.studyCase,
                             stored.repeat,
                             task.answers,
                             {},
                             task.milliseconds,
                             {},
                             stored.arm,
                             task.grades,
                             task.confidences});
    }
    study_.record(responses);
    transaction.commit();
}

} // namespace pantomo
