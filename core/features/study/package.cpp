#include "core/features/study/package.h"

#include "core/base/message.h"
#include "core/base/output.h"
#include "core/features/study/session.h"
#include "core/project/storage/output_log.h"

#include <set>

namespace pantomo {
namespace {

void fillPackage(const Path& file, const ProjectReading& reading, const Progress& progress) {
    PackageFile package = PackageFile::create(file, briefJson(reading.brief()));
    Transaction transaction(package.database());
    std::map<Id, Id> images; // from the project's ids to the package's
    for (std::size_t position = 0; position < reading.tasks().size(); ++position) {
        progress(position, reading.tasks().size());
        const ReadingTask& task = reading.tasks()[position];
        PackageTask packed{reading.order()[position].token, task.practice, task.tooth};
        for (const AidOutput& output : task.aid) {
            packed.aidAnswers.push_back(output.answer);
            packed.aidProbabilities.push_back(output.probability);
        }
        packed.screen = task.screen;
        if (const std::optional<Id> image = reading.getImageId(position)) {
            if (!images.contains(*image))
                images[*image] = package.addImage(reading.getWholeImage(position).png);
            packed.image = images[*image];
            packed.imageTarget = reading.getTarget(position);
        }
        package.addTask(packed, reading.brief().caseUnit == CaseUnit::Tooth ? reading.crop(position) : Crop());
    }
    transaction.commit();
}

/// Merges one reader's responses inside the caller's transaction.
class Merge {
public:
    Merge(Study& study, Id reader, OnConflict rule)
        : study_(study), reader_(study.reader(reader)), rule_(rule), cases_(study.store().cases()),
          brief_(makeBrief(study.protocol(), reader_.name)), session_(getCurrentSession(study, reader)) {
        for (const Response& response : study.store().responses(reader)) {
            merged_.insert(response.token);
            current_[{response.arm, response.studyCase, response.repeat}] = response;
        }
    }

    /// `history` is what the package holds for the task, oldest first.
    void take(const StudyTask& task, const std::vector<PackageResponse>& history) {
        const PackageResponse& newest = history.back();
        if (merged_.contains(newest.token)) {
            ++result.known;
            return;
        }
        const auto found = current_.find({task.arm, task.studyCase, task.repeat});
        if (found == current_.end())
            ++result.added;
        else if (!resolveDifference(task, found->second, history))
            return;
        requireAcceptedSession(session_, task.session);
        // The earlier ones too, by which an older copy of the package is recognised later.
        std::vector<Response> responses;
        for (const PackageResponse& response : history) {
            if (!merged_.insert(response.token).second)
                continue;
            const TaskAnswer answer = getAnswer(response);
            responses.push_back({reader_.id,
                                 task.studyCase,
                                 task.repeat,
                                 answer.answers,
                                 {},
                                 std::max(0, response.milliseconds),
                                 response.token,
                                 task.arm,
                                 answer.grades,
                                 answer.confidences});
        }
        study_.record(responses);
    }

    MergeResult result;

private:
    TaskAnswer getAnswer(const PackageResponse& response) const {
        return normalizeAnswer(brief_, {response.answers, response.grades, response.confidences});
    }

    /// Counts a task that is already answered in the project, and returns whether `history` is to be stored.
    bool resolveDifference(const StudyTask& task, const Response& known, const std::vector<PackageResponse>& history) {
        const TaskAnswer newest = getAnswer(history.back());
        const auto isCompatible = [](Answer before, Answer now) { return before == Answer::None || before == now; };
        const bool isRevision =
            std::ranges::contains(history, known.token, &PackageResponse::token) ||
            (known.answers != newest.answers && std::ranges::equal(known.answers, newest.answers, isCompatible));
        if (newest == TaskAnswer{known.answers, known.grades, known.confidences}) {
            ++result.known;
            return isRevision && session_.acceptsResponse(task.session);
        }
        if (isRevision) {
            ++result.revised;
            return true;
        }
        result.addConflict(reader_.name, std::ranges::find(cases_, task.studyCase, &StudyCase::id)->code, rule_);
        return rule_ == OnConflict::TakeNew;
    }

    Study& study_;
    StudyReader reader_;
    OnConflict rule_;
    std::vector<StudyCase> cases_;
    Brief brief_;
    Session session_;
    std::map<std::tuple<std::string, Id, bool>, Response> current_;
    std::set<std::string> merged_;
};

} // namespace

void requirePackableSession(const Study& study, const Reading& reading) {
    study.requireOpen();
    if (!study.store().hasCrops())
        throw Error("this study was imported without images, so there is nothing to read");
    study.requireReleasedImages();
    requireOpenSession(reading.brief());
}

void writePackage(Study& study, Id reader, const Path& file, const Progress& progress) {
    const ProjectReading reading(study, reader);
    requirePackableSession(study, reading);
    // The source includes the reader, so one reader's package never replaces another's. Answering edits the file,
    // which OutputFile then refuses to replace.
    OutputFile output(file, {"reader-package", study.project().getUuid() + '/' + std::to_string(reader)});
    recordOutput(study.project(), "reader-package", file);
    fillPackage(output.getStagingPath(), reading, progress);
    output.commit();
    study.notePackage(reader);
}

PackageReading::PackageReading(const Path& file) : file_(PackageFile::open(file)) {
    brief_ = parseBrief(file_.brief(), toUtf8(file));
    const std::size_t conditionCount = brief_.conditions.size();
    const auto requireIntact = [&](bool isIntact) {
        if (!isIntact)
            throw Error("%1: the package is damaged; ask for the file again", file);
    };
    const auto hasValidSize = [&](const auto& values) { return values.empty() || values.size() == conditionCount; };
    for (const PackageTask& packed : file_.tasks()) {
        requireIntact(hasValidSize(packed.aidAnswers) && packed.aidAnswers.size() == packed.aidProbabilities.size());
        const std::size_t screen = brief_.caseUnit == CaseUnit::Tooth ? tasks_.size() : packed.screen;
        ReadingTask& task = tasks_.emplace_back(packed.practice, packed.tooth);
        task.screen = screen;
        for (std::size_t index = 0; index < packed.aidAnswers.size(); ++index)
            task.aid.push_back({packed.aidAnswers[index], packed.aidProbabilities[index]});
        images_.push_back(packed.image);
        imageTargets_.push_back(packed.imageTarget);
    }
    if (tasks_.empty())
        throw Error("%1: the package holds no cases", file);
    for (const PackageResponse& response : file_.responses()) {
        requireIntact(response.position < tasks_.size() && response.answers.size() == conditionCount &&
                      hasValidSize(response.grades) && hasValidSize(response.confidences));
        ReadingTask& task = tasks_[response.position];
        task.answers = response.answers;
        task.milliseconds = response.milliseconds;
        task.grades = response.grades;
        task.confidences = response.confidences;
    }
}

Crop PackageReading::getWholeImage(std::size_t position) const {
    const std::optional<Id>& image = images_.at(position);
    return image ? Crop{file_.getImage(*image), getTarget(position)} : Crop();
}

void PackageReading::save(std::size_t firstPosition, const std::vector<ReadingTask>& tasks) {
    Transaction transaction(file_.database());
    std::size_t position = firstPosition;
    for (const ReadingTask& task : tasks)
        file_.addResponse({{}, position++, task.answers, task.milliseconds, task.grades, task.confidences});
    transaction.commit();
}

MergeResult mergeResponses(Study& study, Id reader, const ResponseHistories& histories, OnConflict rule) {
    Transaction transaction(study.project().database());
    Merge merge(study, reader, rule);
    merge.result.withdrawn = static_cast<int>(histories.size());
    for (const StudyTask& task : study.store().tasks(reader)) {
        if (const auto history = histories.find(task.token); history != histories.end()) {
            --merge.result.withdrawn;
            if (!history->second.empty())
                merge.take(task, history->second);
        }
    }
    transaction.commit();
    return merge.result;
}

MergeResult mergePackage(Project& project, const Path& file, OnConflict rule) {
    const PackageReading package(file);
    const std::vector<PackageTask> sent = package.file().tasks();
    ResponseHistories histories;
    for (const PackageResponse& response : package.file().responses())
        histories[sent[response.position].token].push_back(response);

    Transaction transaction(project.database());
    std::set<Id> readers; // a task is unknown if its case has been erased
    for (const PackageTask& task : sent)
        if (const std::optional<Id> reader = StudyStore::readerOfTask(project, task.token))
            readers.insert(*reader);
    if (readers.empty())
        throw Error("%1: this package of '%2' belongs to no reader of this project", file, package.brief().reader);
    Study study(project, *StudyStore::studyOfReader(project, *readers.begin()));
    if (readers.size() > 1 || !std::ranges::equal(package.brief().conditions, study.protocol().conditions, {},
                                                  &Condition::id, &Condition::id))
        throw Error("%1: the package's cases or conditions are not the ones that were sent", file);

    MergeResult result;
    try {
        result = mergeResponses(study, *readers.begin(), histories, rule);
    } catch (const Error& error) {
        throw Error("%1: %2", file, error.what());
    }
    if (result.changesAnything(rule))
        study.log(LogKind::Note, makeEvent("package_merged", package.brief().reader, result.getEvent()));
    transaction.commit();
    return result;
}

} // namespace pantomo
