#include "core/stats/ratings.h"

#include "core/base/loose_text.h"
#include "core/base/message.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

namespace pantomo {

const std::vector<std::string>& groupIds() {
    static const std::vector<std::string> ids = {"expert", "student", "model", "report", "adjudicator"};
    return ids;
}

std::string groupTitle(Group group) {
    switch (group) {
    case Group::Expert:
        return message("Experts");
    case Group::Student:
        return message("Students");
    case Group::Model:
        return message("Model");
    case Group::Report:
        return message("Labels");
    case Group::Adjudicator:
        return message("Adjudication");
    }
    return {};
}

Ratings::Ratings(std::vector<RatedCase> cases, std::vector<Rater> raters, std::vector<std::string> conditions)
    : cases_(std::move(cases)), raters_(std::move(raters)), conditions_(std::move(conditions)) {
    if (raters_.size() > raterLimit)
        throw Error("there are %1 readers, and the limit is %2", raters_.size(), raterLimit);
    if (raters_.size() * conditions_.size() * cases_.size() > answerLimit)
        throw Error("%1 readers, %2 conditions and %3 cases make more than the limit of %4 answers", raters_.size(),
                    conditions_.size(), cases_.size(), answerLimit);
    columns_.resize(raters_.size() * conditions_.size(), {std::vector<Answer>(cases_.size())});
    records_.resize(raters_.size(), {std::vector<bool>(cases_.size())});
    for (const Rater& rater : raters_)
        if (!rater.arm.empty() && !std::ranges::contains(arms_, rater.arm))
            arms_.push_back(rater.arm);
    std::ranges::sort(arms_);
    for (const std::string& arm : std::vector(arms_))
        if (const std::string name = plainName(arm); name == "unaided" || name == "control" || name == "baseline")
            setBaselineArm(arm);
}

void Ratings::setBaselineArm(std::string_view arm) {
    if (const auto found = std::ranges::find(arms_, arm); found != arms_.end())
        std::rotate(arms_.begin(), found, found + 1);
}

std::vector<std::size_t> Ratings::members(Group group) const {
    std::vector<std::size_t> found;
    for (std::size_t rater = 0; rater < raters_.size(); ++rater)
        if (raters_[rater].group == group && !raters_[rater].excluded)
            found.push_back(rater);
    std::ranges::sort(found, {}, [&](std::size_t rater) { return std::tie(raters_[rater].name, raters_[rater].arm); });
    return found;
}

std::vector<std::size_t> Ratings::getBaselineMembers(Group group) const {
    std::vector<std::size_t> found = members(group);
    std::erase_if(found,
                  [&](auto rater) { return !raters_[rater].arm.empty() && raters_[rater].arm != arms_.front(); });
    return found;
}

std::optional<std::size_t> Ratings::firstMember(Group group) const {
    const std::vector<std::size_t> found = members(group);
    return found.empty() ? std::nullopt : std::optional(found.front());
}

std::optional<std::size_t> Ratings::getAdjudicatingExpert(std::size_t condition, std::size_t item) const {
    const auto found = adjudicatingExperts_.find({condition, item});
    return found == adjudicatingExperts_.end() ? std::nullopt : std::optional(found->second);
}

double Ratings::getScore(std::size_t rater, std::size_t condition, std::size_t item) const {
    const Column& column = at(rater, condition);
    if (!column.confidences.empty())
        return column.confidences[item];
    const bool hasProbability = !column.probabilities.empty() && column.probabilities[item] >= 0;
    return hasProbability ? column.probabilities[item] : std::numeric_limits<double>::quiet_NaN();
}

void Ratings::markCase(std::size_t rater, std::size_t item) {
    if (RaterRecord& record = records_[rater]; !record.caseMask[item]) {
        record.caseMask[item] = true;
        record.caseIndices.push_back(item);
    }
}

void Ratings::setAnswer(std::size_t rater, std::size_t condition, std::size_t item, Answer answer) {
    const Answer previous = std::exchange(at(rater, condition).answers[item], answer);
    records_[rater].decisionCount += (isDecided(answer) ? 1 : 0) - (isDecided(previous) ? 1 : 0);
    if (answer != Answer::None)
        markCase(rater, item);
}

void Ratings::setRepeat(std::size_t rater, std::size_t condition, std::size_t item, Answer answer) {
    at(rater, condition).repeats.resize(cases_.size());
    at(rater, condition).repeats[item] = answer;
}

void Ratings::setProbability(std::size_t rater, std::size_t condition, std::size_t item, double probability) {
    at(rater, condition).probabilities.resize(cases_.size(), -1);
    at(rater, condition).probabilities[item] = probability;
    if (probability >= 0) {
        records_[rater].hasScores = true;
        markCase(rater, item);
    }
}

void Ratings::setGrade(std::size_t rater, std::size_t condition, std::size_t item, int grade) {
    if (grade > maxGrade)
        throw Error("the grade %1 exceeds the maximum of %2", grade, maxGrade);
    std::vector<std::int8_t>& grades = at(rater, condition).grades;
    if (grade >= 0) {
        grades.resize(cases_.size(), noGrade);
        markCase(rater, item);
    }
    if (!grades.empty())
        grades[item] = grade < 0 ? noGrade : static_cast<std::int8_t>(grade);
}

void Ratings::setConfidence(std::size_t rater, std::size_t condition, std::size_t item, double confidence) {
    std::vector<double>& confidences = at(rater, condition).confidences;
    if (!std::isnan(confidence)) {
        confidences.resize(cases_.size(), std::numeric_limits<double>::quiet_NaN());
        records_[rater].hasScores = true;
        markCase(rater, item);
    }
    if (!confidences.empty())
        confidences[item] = confidence;
}

void Ratings::setSeconds(std::size_t rater, std::size_t item, double seconds) {
    std::vector<double>& times = records_[rater].seconds;
    if (seconds > 0)
        times.resize(cases_.size());
    if (!times.empty())
        times[item] = seconds;
}

void Ratings::setAdjudicatingExpert(std::size_t condition, std::size_t item, std::optional<std::size_t> expert) {
    if (expert)
        adjudicatingExperts_[{condition, item}] = *expert;
    else
        adjudicatingExperts_.erase({condition, item});
}

} // namespace pantomo
