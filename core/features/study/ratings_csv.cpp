#include "core/base/ids.h"
#include "core/features/study/ratings_table.h"
#include "core/formats/tables/csv.h"

#include <algorithm>
#include <cmath>

namespace pantomo {
namespace {

/// Writes the optional columns only if some rater has a value for them.
class RatingsCsvWriter {
public:
    explicit RatingsCsvWriter(const Ratings& ratings) : ratings_(ratings) {
        for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater) {
            hasSeconds_ = hasSeconds_ || !ratings.getSeconds(rater).empty();
            for (std::size_t condition = 0; condition < ratings.conditions().size(); ++condition) {
                hasGrades_ = hasGrades_ || !ratings.getGrades(rater, condition).empty();
                hasConfidences_ = hasConfidences_ || !ratings.getConfidences(rater, condition).empty();
            }
        }
    }

    std::string write() const {
        std::vector<std::string> header = {"case",    "reader", "group",       "condition", "answer",
                                           "patient", "round",  "probability", "status",    "simulated"};
        for (const auto& [isUsed, name] : {std::pair(hasArms_, "arm"),
                                           {hasGrades_, "grade"},
                                           {hasConfidences_, "confidence"},
                                           {hasSeconds_, "seconds"},
                                           {hasExclusions_, "excluded"},
                                           {hasAdjudications_, "adjudicated_by"}})
            if (isUsed)
                header.emplace_back(name);
        CsvWriter csv(header);
        for (const bool isRepeat : {false, true})
            for (std::size_t item = 0; item < ratings_.cases().size(); ++item)
                for (std::size_t rater = 0; rater < ratings_.raters().size(); ++rater)
                    for (std::size_t condition = 0; condition < countRows(rater, item, isRepeat); ++condition)
                        writeRow(csv, item, rater, condition, isRepeat);
        return csv.text();
    }

private:
    /// A sparse rater's unanswered cases are omitted, except where a row must declare a case or a rater.
    std::size_t countRows(std::size_t rater, std::size_t item, bool isRepeat) const {
        if (isRepeat || item == 0 || !ratings_.isSparse(rater) || ratings_.hasCase(rater, item))
            return ratings_.conditions().size();
        return rater == 0 ? std::min<std::size_t>(1, ratings_.conditions().size()) : 0;
    }

    void writeRow(CsvWriter& csv, std::size_t item, std::size_t rater, std::size_t condition, bool isRepeat) const {
        const AnswerColumn answers = isRepeat ? ratings_.repeats(rater, condition) : ratings_.answers(rater, condition);
        const Answer answer = answers.empty() ? Answer::None : answers[item];
        if (isRepeat && answer == Answer::None)
            return;
        const auto addValue = [&](const auto& values, const auto& isPresent) {
            const bool hasValue = !isRepeat && !values.empty() && isPresent(values[item]);
            csv.add(hasValue ? std::optional<double>(values[item]) : std::nullopt);
        };
        const Rater& reader = ratings_.raters()[rater];
        const char* const missingStatus = answer == Answer::None ? "unanswered" : "cannot_assess";
        csv.add(ratings_.cases()[item].name).add(reader.name).add(idOf(reader.group, groupIds()));
        csv.add(ratings_.conditions()[condition]);
        csv.add(isDecided(answer) ? std::optional(answer == Answer::Present) : std::nullopt);
        csv.add(ratings_.cases()[item].patient).add(isRepeat ? 2 : 1);
        addValue(ratings_.probabilities(rater, condition), [](double probability) { return probability >= 0; });
        csv.add(isDecided(answer) ? "answered" : missingStatus).add(reader.simulated);
        if (hasArms_)
            csv.add(reader.arm);
        if (hasGrades_)
            addValue(ratings_.getGrades(rater, condition), [](std::int8_t grade) { return grade >= 0; });
        if (hasConfidences_)
            addValue(ratings_.getConfidences(rater, condition), [](double value) { return !std::isnan(value); });
        if (hasSeconds_)
            addValue(ratings_.getSeconds(rater), [](double seconds) { return seconds > 0; });
        if (hasExclusions_)
            csv.add(reader.excluded);
        if (hasAdjudications_) {
            const auto expert =
                reader.group == Group::Adjudicator ? ratings_.getAdjudicatingExpert(condition, item) : std::nullopt;
            csv.add(expert ? ratings_.raters()[*expert].name : std::string());
        }
        csv.endRow();
    }

    const Ratings& ratings_;
    bool hasArms_ = !ratings_.getArms().empty();
    bool hasExclusions_ = std::ranges::any_of(ratings_.raters(), &Rater::excluded);
    bool hasAdjudications_ = ratings_.firstMember(Group::Adjudicator).has_value();
    bool hasGrades_ = false;
    bool hasConfidences_ = false;
    bool hasSeconds_ = false;
};

} // namespace

std::string ratingsCsv(const Ratings& ratings) {
    return RatingsCsvWriter(ratings).write();
}

} // namespace pantomo
