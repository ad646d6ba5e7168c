#include "core/features/study/web/page_reading.h"

#include "core/features/study/package.h"
#include "core/features/study/session.h"

#include <cmath>
#include <set>

namespace pantomo {

PageReading::PageReading(const Study& study, Id reader) : study_(study), reader_(reader), reading_(study, reader) {
    for (std::size_t position = 0; position < reading_.tasks().size(); ++position)
        positionsByToken_.emplace(reading_.order()[position].token, position);
}

void PageReading::requirePackable() const {
    requirePackableSession(study_, reading_);
}

PageContent PageReading::getContent(PageMode mode) const {
    const Brief& brief = reading_.brief();
    const bool isWholeRadiograph = brief.caseUnit == CaseUnit::Radiograph;
    PageContent content{.mode = mode,
                        .study = brief.study,
                        .reader = brief.reader,
                        .conditions = {brief.conditions.begin(), brief.conditions.end()},
                        .isSynthetic = brief.synthetic,
                        .hasGuide = brief.view.guide,
                        .hasWholeImage = brief.view.wholeImage && !isWholeRadiograph,
                        .isWholeRadiograph = isWholeRadiograph,
                        .confidenceLevels = brief.confidenceLevels,
                        .instruction = brief.instruction,
                        .session = brief.session + 1,
                        .sessionCount = brief.sessionCount,
                        .opensAt = brief.opensAt};
    const std::vector<ReadingTask>& tasks = reading_.tasks();
    content.storageKey = (mode == PageMode::Server ? "outbox/" : "answers/") +
                         (tasks.empty() ? std::string() : reading_.order().front().token);
    for (std::size_t position = 0; position < tasks.size(); ++position) {
        const ReadingTask& task = tasks[position];
        if (position == 0 || task.screen != tasks[position - 1].screen)
            content.cases.push_back({.isPractice = task.practice});
        PageTask pageTask{.token = reading_.order()[position].token,
                          .tooth = task.tooth,
                          .target = isWholeRadiograph ? reading_.getTarget(position) : Box(),
                          .answers = task.answers,
                          .grades = task.grades,
                          .milliseconds = task.milliseconds};
        for (const double confidence : task.confidences)
            pageTask.confidences.push_back(std::isnan(confidence) ? -1 : confidence);
        for (const AidOutput& output : task.aid)
            pageTask.aid.push_back({output.answer, output.probability});
        content.cases.back().tasks.push_back(std::move(pageTask));
    }
    return content;
}

std::optional<Crop> PageReading::getImage(ImageKind kind, const std::string& taskToken) const {
    const auto found = positionsByToken_.find(taskToken);
    if (found == positionsByToken_.end())
        return std::nullopt;
    if (kind == ImageKind::Case)
        return reading_.crop(found->second);
    if (!reading_.brief().view.wholeImage || reading_.brief().caseUnit == CaseUnit::Radiograph)
        return std::nullopt;
    return reading_.getWholeImage(found->second);
}

PageReading::SaveResult PageReading::saveCase(const std::vector<PageResponse>& responses) {
    const Brief& brief = reading_.brief();
    const auto found = positionsByToken_.find(responses.at(0).taskToken);
    if (found == positionsByToken_.end())
        return SaveResult::UnknownTask;
    const auto [first, end] = reading_.getScreenRange(found->second);
    if (!std::ranges::equal(responses, std::span(reading_.order()).subspan(first, end - first), {},
                            &PageResponse::taskToken, &StudyTask::token))
        return SaveResult::UnknownTask;

    std::vector<TaskAnswer> answers;
    std::int64_t addedMilliseconds = 0;
    bool isChanged = false;
    for (const PageResponse& response : responses) {
        const ReadingTask& task = reading_.tasks()[first + answers.size()];
        try {
            answers.push_back(normalizeAnswer(brief, {response.answers, response.grades, response.confidences}));
        } catch (const Error&) {
            return SaveResult::InvalidAnswer;
        }
        isChanged = isChanged || answers.back() != task.getAnswer();
        addedMilliseconds += std::max(1, response.milliseconds - task.milliseconds);
    }
    if (!isChanged)
        return SaveResult::Saved;
    if (brief.sessionCount > 1 && !getCurrentSession(study_, reader_).acceptsResponse(brief.session))
        return SaveResult::UnknownTask;
    reading_.answerScreen(first, answers,
                          static_cast<int>(std::min<std::int64_t>(addedMilliseconds, std::numeric_limits<int>::max())));
    return SaveResult::Saved;
}

MergeResult mergeAnswers(Project& project, const AnswersFile& file, OnConflict rule) {
    ResponseHistories histories;
    for (const PageResponse& response : file.responses)
        histories[response.taskToken].push_back(
            {response.token, 0, response.answers, response.milliseconds, response.grades, response.confidences});

    Transaction transaction(project.database());
    std::set<Id> readers;
    for (const auto& [taskToken, history] : histories)
        if (const std::optional<Id> reader = StudyStore::readerOfTask(project, taskToken))
            readers.insert(*reader);
    if (readers.empty())
        throw Error("these answers belong to no reader of this project");
    const Id reader = *readers.begin();
    Study study(project, StudyStore::studyOfReader(project, reader).value_or(0));
    if (readers.size() > 1 ||
        !std::ranges::equal(file.conditionIds, study.protocol().conditions, {}, {}, &Condition::id))
        throw Error("the cases or conditions of these answers are not the ones that were sent");
    MergeResult result = mergeResponses(study, reader, histories, rule);
    if (result.changesAnything(rule))
        study.log(LogKind::Note, makeEvent("package_merged", study.reader(reader).name, result.getEvent()));
    transaction.commit();
    return result;
}

} // namespace pantomo
