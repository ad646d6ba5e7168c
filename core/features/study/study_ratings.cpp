#include "core/features/study/study.h"

#include "core/base/qt/convert.h"

#include <algorithm>
#include <limits>

namespace pantomo {
namespace {

template <class Number>
Number getValueOrNegative(const std::vector<Number>& values, std::size_t index) {
    return index < values.size() ? values[index] : -1;
}

/// A later response replaces every value of an earlier one.
void applyResponse(Ratings& ratings, std::size_t rater, std::size_t item, const Response& response) {
    for (std::size_t condition = 0; condition < ratings.conditions().size(); ++condition) {
        if (response.repeat) {
            ratings.setRepeat(rater, condition, item, response.answers.at(condition));
            continue;
        }
        ratings.setAnswer(rater, condition, item, response.answers.at(condition));
        if (const double value = getValueOrNegative(response.probabilities, condition);
            value >= 0 || !ratings.probabilities(rater, condition).empty())
            ratings.setProbability(rater, condition, item, value);
        if (const int value = getValueOrNegative(response.grades, condition);
            value >= 0 || !ratings.getGrades(rater, condition).empty())
            ratings.setGrade(rater, condition, item, value);
        const double confidence = condition < response.confidences.size() ? response.confidences[condition]
                                                                          : std::numeric_limits<double>::quiet_NaN();
        if (!std::isnan(confidence) || !ratings.getConfidences(rater, condition).empty())
            ratings.setConfidence(rater, condition, item, confidence);
    }
    if (!response.repeat && response.milliseconds > 0)
        ratings.setSeconds(rater, item, response.milliseconds / 1000.0);
}

/// Returns false at the first response whose reader and arm have no rater in `ratings`.
bool applyResponses(Ratings& ratings, RatingsCursor& cursor, const std::vector<Response>& responses) {
    for (const Response& response : responses) {
        const auto rater = cursor.raterIndices.find({response.reader, response.arm});
        if (rater == cursor.raterIndices.end())
            return false;
        if (const auto item = cursor.caseIndices.find(response.studyCase); item != cursor.caseIndices.end())
            applyResponse(ratings, rater->second, item->second, response);
        cursor.responseId = response.id;
    }
    return true;
}

/// The log names the adjudicator of each decision; the newest entry for a case and condition counts.
void attributeAdjudications(Ratings& ratings, const std::vector<LogEntry>& log) {
    const std::vector<Rater>& raters = ratings.raters();
    for (const LogEntry& entry : log) {
        if (!isAdjudication(entry.event))
            continue;
        const auto condition = std::ranges::find(ratings.conditions(), entry.event.getArgumentText(1));
        const auto item = std::ranges::find(ratings.cases(), entry.event.getArgumentText(2), &RatedCase::name);
        if (condition == ratings.conditions().end() || item == ratings.cases().end())
            continue;
        const std::string name = caseFolded(entry.event.getArgumentText(0));
        const auto expert = std::ranges::find_if(
            raters, [&](const Rater& rater) { return rater.group == Group::Expert && caseFolded(rater.name) == name; });
        ratings.setAdjudicatingExpert(condition - ratings.conditions().begin(), item - ratings.cases().begin(),
                                      expert != raters.end() ? std::optional<std::size_t>(expert - raters.begin())
                                                             : std::nullopt);
    }
}

} // namespace

Ratings Study::ratings(RatingsCursor* output) const {
    RatingsCursor cursor;
    cursor.structureRevision = store_.getStructureRevision();
    const Protocol fixed = protocol();
    const std::vector<Response> responses = store_.getResponsesAfter(0);
    std::vector<std::string> conditions;
    conditions.reserve(fixed.conditions.size());
    for (const StudyCondition& condition : fixed.conditions)
        conditions.push_back(condition.id);
    std::vector<RatedCase> cases;
    for (StudyCase& item : store_.cases()) {
        if (!item.practice) {
            cursor.caseIndices[item.id] = cases.size();
            cases.push_back({std::move(item.code), std::move(item.patient)});
        }
    }

    std::map<Id, std::set<std::string>> answeredArms;
    for (const Response& response : responses)
        answeredArms[response.reader].insert(response.arm);
    const std::vector<Exclusion> exclusions = getExclusions();
    std::vector<Rater> raters;
    for (const StudyReader& reader : store_.readers()) {
        const auto addRater = [&](const std::string& arm) {
            if (cursor.raterIndices.try_emplace({reader.id, arm}, raters.size()).second)
                raters.push_back({reader.name, reader.group, reader.simulated,
                                  std::ranges::contains(exclusions, reader.name, &Exclusion::reader), arm});
        };
        const std::size_t firstIndex = raters.size();
        if (fixed.readsArms(reader.group))
            for (const Arm& arm : fixed.arms)
                addRater(arm.name);
        std::ranges::for_each(answeredArms[reader.id], addRater);
        if (raters.size() == firstIndex)
            addRater({});
    }

    Ratings ratings(std::move(cases), std::move(raters), std::move(conditions));
    if (!fixed.arms.empty())
        ratings.setBaselineArm(fixed.arms.front().name);
    applyResponses(ratings, cursor, responses);
    if (ratings.firstMember(Group::Adjudicator))
        attributeAdjudications(ratings, store_.history());
    if (output != nullptr)
        *output = std::move(cursor);
    return ratings;
}

bool Study::updateRatings(Ratings& ratings, RatingsCursor& cursor) const {
    return cursor.structureRevision == store_.getStructureRevision() &&
           applyResponses(ratings, cursor, store_.getResponsesAfter(cursor.responseId));
}

} // namespace pantomo
