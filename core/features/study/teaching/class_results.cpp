#include "core/features/study/teaching/class_results.h"

#include "core/stats/figures.h"
#include "core/stats/reference.h"

#include <algorithm>
#include <ranges>

namespace pantomo {

ClassResults::ClassResults(const Study& study)
    : protocol(study.protocol()), ratings(study.ratings()), cases(study.store().cases()) {
    std::erase_if(cases, [](const StudyCase& item) { return item.practice; });
    for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater) {
        isExcluded.push_back(ratings.raters()[rater].excluded);
        if (ratings.raters()[rater].group == Group::Student)
            ratings.setExcluded(rater, false);
    }
    for (std::size_t condition = 0; condition < protocol.conditions.size(); ++condition)
        consensus.push_back(Panel(ratings, protocol.plan, condition).majority().answers);
    if (std::ranges::none_of(consensus | std::views::join, isDecided))
        throw Error("no case has a consensus of the experts yet; it needs the answers of %1 of them",
                    protocol.plan.quorum);
    AnalysisPlan plan = protocol.plan;
    plan.resamples = 0;
    students = computeFigures(ratings, plan).against(Standard::Majority).readers;
    std::erase_if(students, [this](const ReaderScores& scores) {
        return ratings.raters()[scores.rater].group != Group::Student;
    });
}

Answers ClassResults::getConsensus(std::size_t item) const {
    Answers answers;
    for (const Answers& column : consensus)
        answers.push_back(column[item]);
    return answers;
}

bool ClassResults::isError(std::size_t rater, std::size_t condition, std::size_t item) const {
    const Answer given = ratings.answers(rater, condition)[item];
    const Answer expected = consensus[condition][item];
    return isDecided(given) && isDecided(expected) && given != expected;
}

bool ClassResults::hasError(std::size_t rater, std::size_t item) const {
    return std::ranges::any_of(std::views::iota(0UZ, consensus.size()),
                               [&](std::size_t condition) { return isError(rater, condition, item); });
}

std::size_t ClassResults::countAnsweredCases(std::size_t rater) const {
    return std::ranges::count_if(std::views::iota(0UZ, cases.size()), [&](std::size_t item) {
        return std::ranges::any_of(std::views::iota(0UZ, consensus.size()), [&](std::size_t condition) {
            return ratings.answers(rater, condition)[item] != Answer::None;
        });
    });
}

std::vector<ClassResults::HardCase> ClassResults::findHardestCases(std::size_t maxCount) const {
    std::vector<HardCase> hardCases;
    for (std::size_t item = 0; item < cases.size(); ++item) {
        HardCase hardCase{item};
        for (const ReaderScores& student : students) {
            const auto isScored = [&](std::size_t condition) {
                return isDecided(ratings.answers(student.rater, condition)[item]) &&
                       isDecided(consensus[condition][item]);
            };
            hardCase.readCount += std::ranges::any_of(std::views::iota(0UZ, consensus.size()), isScored) ? 1 : 0;
            hardCase.errorCount += hasError(student.rater, item) ? 1 : 0;
        }
        if (hardCase.errorCount > 0)
            hardCases.push_back(hardCase);
    }
    std::ranges::stable_sort(hardCases, std::greater(), [](const HardCase& hardCase) {
        return std::pair(static_cast<double>(hardCase.errorCount) / hardCase.readCount, hardCase.errorCount);
    });
    hardCases.resize(std::min(hardCases.size(), maxCount));
    return hardCases;
}

void requireClosedForFeedback(const Study& study) {
    if (!study.isClosed())
        throw Error("close the study first: feedback and practice show the experts' consensus");
}

} // namespace pantomo
