#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pantomo {

/// The first two are missing values. Neither ever counts as absent.
enum class Answer : std::uint8_t { None, CannotAssess, Absent, Present };

constexpr bool isDecided(Answer answer) {
    return answer >= Answer::Absent;
}
constexpr Answer toAnswer(bool present) {
    return present ? Answer::Present : Answer::Absent;
}

/// The first three are scored. `Report` holds the labels of reports or of a data set, and `Adjudicator` the
/// decisions on disputed cases; a study has at most one reader in each of those two.
enum class Group { Expert, Student, Model, Report, Adjudicator };

constexpr bool isPerson(Group group) {
    return group == Group::Expert || group == Group::Student;
}
constexpr bool isScored(Group group) {
    return isPerson(group) || group == Group::Model;
}

/// In the order of Group, as files and the database spell them.
const std::vector<std::string>& groupIds();
/// For headings and legends, such as "Experts".
std::string groupTitle(Group group);

struct RatedCase {
    std::string name;
    /// Cases of one patient, or else of one radiograph, share this and are resampled together. May be empty.
    std::string patient;
};

/// One reader in one arm. A person who reads in two arms is two raters with the same name.
struct Rater {
    std::string name;
    Group group = Group::Expert;
    bool simulated = false;
    bool excluded = false; ///< enters no metric, except the sensitivity analysis
    std::string arm;       ///< empty for a rater who belongs to every arm
};

/// One answer for each case, in the order of the cases.
using AnswerColumn = std::span<const Answer>;

/// Everything that was said in a study: an answer for each rater, condition and case, all addressed by index.
/// Any number of threads may read it at once.
class Ratings {
public:
    static constexpr std::size_t raterLimit = 250;
    static constexpr std::size_t answerLimit = 100'000'000;
    static constexpr int maxGrade = 20;
    static constexpr std::int8_t noGrade = -1;

    Ratings() = default;
    /// With no answers yet. Throws Error beyond the limits.
    Ratings(std::vector<RatedCase> cases, std::vector<Rater> raters, std::vector<std::string> conditions);

    const std::vector<RatedCase>& cases() const { return cases_; }
    const std::vector<Rater>& raters() const { return raters_; }
    const std::vector<std::string>& conditions() const { return conditions_; }
    /// The raters of `group` who are not excluded, sorted by name and arm, so that no metric depends on the order of
    /// a table's rows.
    std::vector<std::size_t> members(Group group) const;
    /// The members who read in the baseline arm or in no arm. Only these vote on the reference or enter Fleiss' kappa.
    std::vector<std::size_t> getBaselineMembers(Group group) const;
    std::optional<std::size_t> firstMember(Group group) const;
    /// Whether the rater has given any decided answer, confidence rating or probability.
    bool hasAnswered(std::size_t rater) const { return records_[rater].decisionCount > 0 || records_[rater].hasScores; }

    /// The arm names, with the baseline first. By default that is an arm named "unaided", "control" or "baseline",
    /// and otherwise the first by name.
    const std::vector<std::string>& getArms() const { return arms_; }
    /// Has no effect if no rater has that arm.
    void setBaselineArm(std::string_view arm);

    /// The indices of the cases for which the rater has any answer or rating, in no particular order. Iterating over
    /// these keeps the cost of a sparse design proportional to its answers.
    std::span<const std::size_t> getCaseIndices(std::size_t rater) const { return records_[rater].caseIndices; }
    bool hasCase(std::size_t rater, std::size_t item) const { return records_[rater].caseMask[item]; }
    /// Whether iterating over getCaseIndices() is cheaper than a vectorised pass over all cases.
    bool isSparse(std::size_t rater) const { return 16 * getCaseIndices(rater).size() < cases_.size(); }

    AnswerColumn answers(std::size_t rater, std::size_t condition) const { return at(rater, condition).answers; }
    /// The second reading of cases that were shown twice. Empty if there is none.
    AnswerColumn repeats(std::size_t rater, std::size_t condition) const { return at(rater, condition).repeats; }
    /// A model's scores, negative for a case that has none. Empty if none has.
    std::span<const double> probabilities(std::size_t rater, std::size_t condition) const {
        return at(rater, condition).probabilities;
    }
    /// Ordinal grades from 0; noGrade for a case that has none. Empty if none has.
    std::span<const std::int8_t> getGrades(std::size_t rater, std::size_t condition) const {
        return at(rater, condition).grades;
    }
    /// Ratings that rise with belief in "present"; NaN for a case that has none. Empty if none has.
    std::span<const double> getConfidences(std::size_t rater, std::size_t condition) const {
        return at(rater, condition).confidences;
    }
    /// The confidence rating, or else the probability. NaN if the rater gave neither.
    double getScore(std::size_t rater, std::size_t condition, std::size_t item) const;
    bool hasScores(std::size_t rater, std::size_t condition) const {
        return !getConfidences(rater, condition).empty() || !probabilities(rater, condition).empty();
    }
    /// The reading time of each case; 0 where it is unknown. Empty if it is unknown throughout.
    std::span<const double> getSeconds(std::size_t rater) const { return records_[rater].seconds; }
    /// The expert whose decision the Group::Adjudicator rater holds. Empty for an adjudicator who did not read.
    std::optional<std::size_t> getAdjudicatingExpert(std::size_t condition, std::size_t item) const;

    /// As many as there are.
    void renameCases(std::vector<RatedCase> cases) { cases_ = std::move(cases); }
    void setExcluded(std::size_t rater, bool excluded) { raters_[rater].excluded = excluded; }
    void setAnswer(std::size_t rater, std::size_t condition, std::size_t item, Answer answer);
    void setRepeat(std::size_t rater, std::size_t condition, std::size_t item, Answer answer);
    void setProbability(std::size_t rater, std::size_t condition, std::size_t item, double probability);
    /// A negative `grade` removes it. Throws Error above maxGrade. The answer is set separately.
    void setGrade(std::size_t rater, std::size_t condition, std::size_t item, int grade);
    /// A NaN `confidence` removes it.
    void setConfidence(std::size_t rater, std::size_t condition, std::size_t item, double confidence);
    void setSeconds(std::size_t rater, std::size_t item, double seconds);
    /// That decision is then left out of every reference that leaves out `expert`.
    void setAdjudicatingExpert(std::size_t condition, std::size_t item, std::optional<std::size_t> expert);

private:
    struct Column {
        std::vector<Answer> answers;
        std::vector<Answer> repeats;
        std::vector<double> probabilities;
        std::vector<std::int8_t> grades;
        std::vector<double> confidences;
    };
    struct RaterRecord {
        std::vector<bool> caseMask;
        std::vector<std::size_t> caseIndices;
        std::vector<double> seconds;
        std::int64_t decisionCount = 0;
        bool hasScores = false;
    };
    const Column& at(std::size_t rater, std::size_t condition) const {
        return columns_[rater * conditions_.size() + condition];
    }
    Column& at(std::size_t rater, std::size_t condition) { return columns_[rater * conditions_.size() + condition]; }
    void markCase(std::size_t rater, std::size_t item);

    std::vector<RatedCase> cases_;
    std::vector<Rater> raters_;
    std::vector<std::string> conditions_;
    std::vector<std::string> arms_;
    std::vector<Column> columns_;
    std::vector<RaterRecord> records_;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> adjudicatingExperts_; ///< by condition and case
};

} // namespace pantomo
