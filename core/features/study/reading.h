#pragma once

#include "core/features/study/study.h"

#include <algorithm>

namespace pantomo {

/// What an aided reader sees of the model for one condition. Answer::None means that the model does not assess it.
struct AidOutput {
    Answer answer = Answer::None;
    double probability = -1; ///< negative if the model gives only a call
};

/// A reader's answer to one task. `grades` and `confidences` are empty or have one value for each condition.
struct TaskAnswer {
    Answers answers;
    std::vector<int> grades;         ///< from 0 for absent; negative for none
    std::vector<double> confidences; ///< from 1 to Brief::confidenceLevels; negative or NaN for none

    bool operator==(const TaskAnswer& other) const;
};

/// Validates `answer` against `brief` and returns it as it is stored. An absent finding has grade 0 and, unless rated,
/// confidence 1. A present finding needs each rating that the protocol asks for. A missing confidence becomes NaN.
/// Throws Error that names the condition.
TaskAnswer normalizeAnswer(const Brief& brief, TaskAnswer answer);

/// Throws Error, with the time at which the session opens, during a washout.
void requireOpenSession(const Brief& brief);

/// One showing of a tooth, as far as its reader may know it.
struct ReadingTask {
    bool practice = false;
    int tooth = 0;   ///< 0 unless the protocol lets readers see it
    Answers answers; ///< their own; empty until they have answered
    int milliseconds = 0;
    std::vector<int> grades;
    std::vector<double> confidences;
    std::vector<AidOutput> aid; ///< one for each condition in an aided session, and otherwise empty
    std::size_t screen = 0;     ///< from 0; the consecutive tasks of a whole-radiograph case share it

    /// A table may have brought answers to only some of the conditions.
    bool isAnswered() const { return !answers.empty() && std::ranges::count(answers, Answer::None) == 0; }
    TaskAnswer getAnswer() const { return {answers, grades, confidences}; }
};

struct ReadingProgress {
    std::size_t answered = 0;
    std::size_t total = 0;
    std::optional<int> medianMilliseconds;

    std::optional<int> minutesLeft() const;
};

ReadingProgress progressOf(const std::vector<ReadingTask>& tasks);

/// One session of one reader, in a project or in a package. The reading screen gets this and nothing else, so it
/// cannot show a stratum, another reader's answer, another session or, outside an aided session, a prediction.
class Reading {
public:
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;
    virtual ~Reading() = default;

    const Brief& brief() const { return brief_; }
    /// Empty during a washout.
    const std::vector<ReadingTask>& tasks() const { return tasks_; }
    /// The first task without an answer; the number of tasks if there is none.
    std::size_t resumePosition() const;
    ReadingProgress progress() const { return progressOf(tasks_); }
    /// The half-open range of the positions that share a screen with `position`.
    std::pair<std::size_t, std::size_t> getScreenRange(std::size_t position) const;

    /// The image to answer from. For a whole-radiograph case it equals getWholeImage().
    Crop crop(std::size_t position) const;
    /// The de-identified whole image, with the tooth as its target. Empty unless the protocol shows it.
    virtual Crop getWholeImage(std::size_t position) const = 0;
    /// The target of getWholeImage(), without loading the image.
    Box getTarget(std::size_t position) const { return imageTargets_.at(position); }
    /// The labels of a practice case once it is answered. Empty if there are none to show.
    virtual Answers feedback(std::size_t /*position*/) const { return {}; }

    /// These return once the answers are on disk. Answering a task again adds to its time.
    void answer(std::size_t position, const TaskAnswer& answer, int milliseconds);
    void answer(std::size_t position, const Answers& answers, int milliseconds);
    /// Saves all of `answers` or none, from `firstPosition` on, and divides `milliseconds` equally among them.
    void answerScreen(std::size_t firstPosition, const std::vector<TaskAnswer>& answers, int milliseconds);

protected:
    Reading() = default;
    virtual Crop getToothCrop(std::size_t position) const = 0;
    /// Stores the answers and times of `tasks`, which start at `firstPosition`, in one transaction.
    virtual void save(std::size_t firstPosition, const std::vector<ReadingTask>& tasks) = 0;

    Brief brief_;
    std::vector<ReadingTask> tasks_;
    std::vector<Box> imageTargets_;
};

/// Reads and answers the reader's current session directly in the project, which must outlive it.
class ProjectReading : public Reading {
public:
    ProjectReading(const Study& study, Id reader);

    /// For the coordinator's side: which case each position shows, and the id of its whole image.
    const std::vector<StudyTask>& order() const { return order_; }
    std::optional<Id> getImageId(std::size_t position) const { return images_.at(position); }
    Crop getWholeImage(std::size_t position) const override;
    Answers feedback(std::size_t position) const override;

private:
    Crop getToothCrop(std::size_t position) const override;
    void save(std::size_t firstPosition, const std::vector<ReadingTask>& tasks) override;
    void loadAid();

    Study study_;
    Id reader_;
    std::vector<StudyTask> order_;
    std::vector<std::optional<Id>> images_;
};

} // namespace pantomo
