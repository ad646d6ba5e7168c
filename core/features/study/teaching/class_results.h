#pragma once

#include "core/features/study/study.h"
#include "core/stats/scoreboard.h"

namespace pantomo {

/// The students' answers against the experts' consensus. It includes the students whom the study's analysis excludes,
/// since each still gets a grade. Indices are those of `ratings`.
struct ClassResults {
    struct HardCase {
        std::size_t item = 0;
        int errorCount = 0; ///< students who differ from the consensus on at least one condition
        int readCount = 0;  ///< students who decided at least one condition that has a consensus
    };

    /// Throws Error if no case has a consensus.
    explicit ClassResults(const Study& study);

    /// The consensus on each condition; Answer::None without a quorum or after a tie.
    Answers getConsensus(std::size_t item) const;
    /// Whether the rater's answer and the consensus are both decided, and differ.
    bool isError(std::size_t rater, std::size_t condition, std::size_t item) const;
    bool hasError(std::size_t rater, std::size_t item) const;
    std::size_t countAnsweredCases(std::size_t rater) const;
    /// Cases with an error, in descending order of the fraction of students who made one.
    std::vector<HardCase> findHardestCases(std::size_t maxCount) const;

    Protocol protocol;
    Ratings ratings;
    std::vector<StudyCase> cases;
    std::vector<Answers> consensus;     ///< by condition, then by case
    std::vector<ReaderScores> students; ///< by name and arm
    std::vector<bool> isExcluded;       ///< by rater
};

/// Feedback and practice disclose the consensus, which would unblind the readers of an open study.
void requireClosedForFeedback(const Study& study);

} // namespace pantomo
