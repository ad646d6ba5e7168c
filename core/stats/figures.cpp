#include "core/stats/figures.h"

#include "core/stats/reference.h"

#include <algorithm>

namespace pantomo {
namespace {

ConditionFigures describeCondition(const Ratings& ratings, const AnalysisPlan& plan, std::size_t condition,
                                   const Resampling& resampling) {
    const Reference majority = Panel(ratings, plan, condition).majority();
    ConditionFigures figures{majority.positives(), majority.ties(), majority.positives(),
                             measureReliability(ratings, plan.kappaGroup, condition, resampling)};
    if (const auto report = ratings.firstMember(Group::Report))
        if (const AnswerColumn labels = ratings.answers(*report, condition); std::ranges::any_of(labels, isDecided))
            figures.frequency = static_cast<int>(std::ranges::count(labels, Answer::Present));
    return figures;
}

Trends findTrends(const Figures& figures) {
    const std::vector<GroupScores>& groups = figures.against(Standard::Majority).groups;
    if (groups.empty())
        return {};
    const GroupScores& subject = *std::ranges::find(groups, groups.back().group, &GroupScores::group);
    Trends trends{subject.group, subject.name};
    std::vector<double> mcc;
    std::vector<double> kappa;
    std::vector<double> frequency;
    for (std::size_t condition = 0; condition < figures.conditions.size(); ++condition) {
        const ConditionFigures& known = figures.conditions[condition];
        if (const auto score = subject.byCondition[condition].value; score && known.reliability.fleissKappa.value) {
            trends.conditions.push_back(condition);
            mcc.push_back(*score);
            kappa.push_back(*known.reliability.fleissKappa.value);
            frequency.push_back(known.frequency);
        }
    }
    trends.onKappa = fitLine({kappa}, mcc);
    trends.onFrequency = fitLine({frequency}, mcc);
    trends.onBoth = fitLine({kappa, frequency}, mcc);
    return trends;
}

void countAnswers(const Ratings& ratings, Figures& figures) {
    std::int64_t given = 0;
    std::int64_t open = 0;
    for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater) {
        Completeness& counts = figures.completeness.emplace_back();
        for (std::size_t condition = 0; condition < ratings.conditions().size(); ++condition) {
            int decided = 0;
            int declined = 0;
            const AnswerColumn answers = ratings.answers(rater, condition);
            const auto count = [&](Answer answer) {
                decided += isDecided(answer) ? 1 : 0;
                declined += answer == Answer::CannotAssess ? 1 : 0;
            };
            const std::span<const double> confidences = ratings.getConfidences(rater, condition);
            if (ratings.isSparse(rater) || !confidences.empty()) {
                for (const std::size_t item : ratings.getCaseIndices(rater)) {
                    count(answers[item]);
                    if (answers[item] == Answer::None && !confidences.empty() && !std::isnan(confidences[item]))
                        ++decided;
                }
            } else {
                std::ranges::for_each(answers, count);
            }
            counts.decided += decided;
            counts.cannotAssess += declined;
            counts.unanswered += std::ssize(ratings.cases()) - decided - declined;
        }
        if (isPerson(ratings.raters()[rater].group) && !ratings.raters()[rater].excluded) {
            given += counts.decided + counts.cannotAssess;
            open += counts.unanswered;
        }
    }
    figures.complete = given > 0 && open == 0;
}

} // namespace

Figures computeFigures(const Ratings& ratings, const AnalysisPlan& plan, const Progress& progress) {
    validate(plan);
    const Resampling resampling(ratings, plan);
    const std::size_t conditions = ratings.conditions().size();
    const std::size_t steps = (standardCount + 1) * conditions + ratings.raters().size();
    std::size_t done = 0;
    const auto step = [&](std::size_t = 0, std::size_t = 0) { progress(done++, steps); };

    Figures figures;
    for (std::size_t standard = 0; standard < standardCount; ++standard)
        figures.boards[standard] = scoreReaders(ratings, plan, static_cast<Standard>(standard), resampling, step);
    for (std::size_t condition = 0; condition < conditions; ++condition) {
        step();
        figures.conditions.push_back(describeCondition(ratings, plan, condition, resampling));
    }
    const std::vector<ReaderScores>& readers = figures.against(Standard::Majority).readers;
    for (auto reader = readers.begin(); reader != readers.end(); ++reader) {
        step();
        for (auto other = reader + 1; other != readers.end(); ++other)
            if (const auto pair = betweenRaters(ratings, reader->rater, other->rater, resampling))
                figures.pairs.push_back(*pair);
        if (const PairAgreement own = withinRater(ratings, reader->rater, resampling); own.table.total() > 0)
            figures.repeats.push_back(own);
    }
    figures.trends = findTrends(figures);
    countAnswers(ratings, figures);
    progress(steps, steps);
    return figures;
}

} // namespace pantomo
