#pragma once

#include "core/stats/plan.h"

namespace pantomo {

/// For each case, how many of a group found one condition and how many did not.
struct Votes {
    std::vector<std::uint8_t> present;
    std::vector<std::uint8_t> absent;
};

/// Over Ratings::getBaselineMembers().
Votes countVotes(const Ratings& ratings, Group group, std::size_t condition);

/// The cases to which a set of raters gave identical decided answers.
struct AnswerPattern {
    /// One for each rater who decided: 2 * (index in the set) + (1 if present).
    std::vector<std::uint16_t> votes;
    std::vector<std::size_t> items;
};

/// Sorted by `votes`. Cases that none of `raters` decided are omitted.
std::vector<AnswerPattern> findAnswerPatterns(const Ratings& ratings, std::span<const std::size_t> raters,
                                              std::size_t condition);

/// The reference standard for one condition, case by case.
struct Reference {
    std::vector<Answer> answers; ///< None where there is no quorum, or a tie that the rule leaves open
    std::vector<std::uint8_t> tied;

    int positives() const;
    int ties() const;
    /// Among the cases that this reader decided.
    int tiesOf(AnswerColumn reader) const;
};

/// The labels as a reference; all Answer::None if there are none.
Reference getLabelReference(const Ratings& ratings, std::size_t condition);

/// A case in which a leave-one-out panel differs from the whole panel.
struct ReferenceChange {
    std::size_t item = 0;
    Answer answer = Answer::None;
    bool tied = false;
};

/// The experts' panel on one condition. Only answers from the baseline arm vote, so an aid never shapes the
/// reference. It refers to the ratings, which must outlive it.
class Panel {
public:
    Panel(const Ratings& ratings, const AnalysisPlan& plan, std::size_t condition);

    const Votes& votes() const { return votes_; }
    const Reference& majority() const { return majority_; }
    /// The effect of leaving out the votes and adjudications of the person whom the rater `expert` belongs to.
    std::vector<ReferenceChange> getChangesWithout(std::size_t expert) const;
    Reference majorityWithout(std::size_t expert) const;
    /// The voting experts who have answered; Standard::LikeForLike leaves out each in turn.
    const std::vector<std::size_t>& getVoters() const { return voters_; }
    /// What that rater is scored against. There are several only like for like, and not for an expert.
    std::vector<Reference> referencesFor(std::size_t rater, Standard standard) const;

private:
    void decideMajority();

    const Ratings& ratings_;
    std::size_t condition_;
    std::uint8_t quorum_;
    std::vector<std::size_t> voters_;
    Votes votes_;
    std::vector<Answer> tieBreak_;
    Reference majority_;
    std::vector<std::size_t> marginalCases_;                        ///< those whose outcome depends on a single vote
    std::multimap<std::string_view, std::size_t> adjudicatedCases_; ///< by the name of the adjudicating expert
};

/// A case that a rater read, with the decided answer of that rater's reference.
struct ReferencedCase {
    std::size_t item = 0;
    bool isPositive = false;
};

/// For each of `raters`, the cases that they read and that have a reference, in no particular order.
/// Standard::LikeForLike is treated as Standard::Majority.
std::vector<std::vector<ReferencedCase>> listReferencedCases(const Ratings& ratings, const AnalysisPlan& plan,
                                                             Standard standard, std::size_t condition,
                                                             std::span<const std::size_t> raters);

/// The name of the Group::Report rater that holds a table's `truth` column.
inline constexpr std::string_view truthRaterName = "Truth";

/// The primary comparison's standard if there is one. Otherwise the majority, unless labels exist and they are the
/// truth, no case has a quorum, or every expert is a reader in an arm.
Standard chooseMainStandard(const Ratings& ratings, const AnalysisPlan& plan);

} // namespace pantomo
