#include "core/stats/reference.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace pantomo {

// The loops here go through plain pointers: a byte written through a vector might alias the vector itself, and the
// compiler would not vectorise them.

Votes countVotes(const Ratings& ratings, Group group, std::size_t condition) {
    const std::size_t size = ratings.cases().size();
    Votes votes{std::vector<std::uint8_t>(size), std::vector<std::uint8_t>(size)};
    std::uint8_t* const present = votes.present.data();
    std::uint8_t* const absent = votes.absent.data();
    for (const std::size_t rater : ratings.getBaselineMembers(group)) {
        const Answer* const answers = ratings.answers(rater, condition).data();
        const auto addVote = [=](std::size_t item) {
            present[item] += answers[item] == Answer::Present ? 1 : 0;
            absent[item] += answers[item] == Answer::Absent ? 1 : 0;
        };
        if (ratings.isSparse(rater))
            std::ranges::for_each(ratings.getCaseIndices(rater), addVote);
        else
            for (std::size_t item = 0; item < size; ++item)
                addVote(item);
    }
    return votes;
}

std::vector<AnswerPattern> findAnswerPatterns(const Ratings& ratings, std::span<const std::size_t> raters,
                                              std::size_t condition) {
    const auto forEachVote = [&](const auto& visit) {
        for (std::size_t index = 0; index < raters.size(); ++index) {
            const AnswerColumn answers = ratings.answers(raters[index], condition);
            for (const std::size_t item : ratings.getCaseIndices(raters[index]))
                if (isDecided(answers[item]))
                    visit(item, static_cast<char16_t>(2 * index + (answers[item] == Answer::Present ? 1 : 0)));
        }
    };
    // The votes in compressed sparse rows, one row for each case.
    std::vector<std::size_t> rowEnds(ratings.cases().size() + 1);
    forEachVote([&](std::size_t item, char16_t) { ++rowEnds[item + 1]; });
    std::partial_sum(rowEnds.begin(), rowEnds.end(), rowEnds.begin());
    std::u16string votes(rowEnds.back(), 0);
    forEachVote([&](std::size_t item, char16_t vote) { votes[rowEnds[item]++] = vote; });

    std::vector<AnswerPattern> patterns;
    std::unordered_map<std::u16string_view, std::size_t> patternIndices;
    for (std::size_t item = 0, start = 0; item < ratings.cases().size(); start = rowEnds[item++]) {
        const auto row = std::u16string_view(votes).substr(start, rowEnds[item] - start);
        if (row.empty())
            continue;
        const auto [entry, isNew] = patternIndices.try_emplace(row, patterns.size());
        if (isNew)
            patterns.push_back({{row.begin(), row.end()}});
        patterns[entry->second].items.push_back(item);
    }
    std::ranges::sort(patterns, {}, &AnswerPattern::votes);
    return patterns;
}

int Reference::positives() const {
    return static_cast<int>(std::ranges::count(answers, Answer::Present));
}

int Reference::ties() const {
    return static_cast<int>(std::ranges::count(tied, 1));
}

int Reference::tiesOf(AnswerColumn reader) const {
    int count = 0;
    for (std::size_t item = 0; item < tied.size(); ++item)
        count += tied[item] & (isDecided(reader[item]) ? 1 : 0);
    return count;
}

Reference getLabelReference(const Ratings& ratings, std::size_t condition) {
    Reference reference{std::vector<Answer>(ratings.cases().size()), std::vector<std::uint8_t>(ratings.cases().size())};
    if (const auto report = ratings.firstMember(Group::Report))
        std::ranges::copy(ratings.answers(*report, condition), reference.answers.begin());
    return reference;
}

Panel::Panel(const Ratings& ratings, const AnalysisPlan& plan, std::size_t condition)
    : ratings_(ratings), condition_(condition), quorum_(static_cast<std::uint8_t>(plan.quorum)),
      voters_(ratings.getBaselineMembers(Group::Expert)), votes_(countVotes(ratings, Group::Expert, condition)),
      tieBreak_(ratings.cases().size()) {
    std::erase_if(voters_, [&](std::size_t expert) { return !ratings.hasAnswered(expert); });
    if (plan.ties == TieRule::Present || plan.ties == TieRule::Absent) {
        std::ranges::fill(tieBreak_, toAnswer(plan.ties == TieRule::Present));
    } else if (const auto adjudicator = ratings.firstMember(Group::Adjudicator);
               adjudicator && plan.ties == TieRule::Adjudicate) {
        for (const std::size_t item : ratings.getCaseIndices(*adjudicator)) {
            const auto expert = ratings.getAdjudicatingExpert(condition, item);
            if (expert && ratings.raters()[*expert].excluded)
                continue;
            tieBreak_[item] = ratings.answers(*adjudicator, condition)[item];
            if (expert)
                adjudicatedCases_.emplace(ratings.raters()[*expert].name, item);
        }
    }
    decideMajority();
}

void Panel::decideMajority() {
    const std::size_t size = tieBreak_.size();
    majority_ = {std::vector<Answer>(size), std::vector<std::uint8_t>(size)};
    std::vector<std::uint8_t> marginalMask(size);
    Answer* const answers = majority_.answers.data();
    std::uint8_t* const tied = majority_.tied.data();
    std::uint8_t* const isMarginal = marginalMask.data();
    const std::uint8_t* const present = votes_.present.data();
    const std::uint8_t* const absent = votes_.absent.data();
    const Answer* const tieBreak = tieBreak_.data();
    const std::uint8_t quorum = quorum_;
    for (std::size_t item = 0; item < size; ++item) {
        const std::uint8_t yes = present[item];
        const std::uint8_t no = absent[item];
        const Answer ifTied = tieBreak[item];
        const auto total = static_cast<std::uint8_t>(yes + no);
        const auto lead = static_cast<std::uint8_t>(std::max(yes, no) - std::min(yes, no));
        const Answer verdict = yes == no ? ifTied : toAnswer(yes > no);
        answers[item] = total >= quorum ? verdict : Answer::None;
        tied[item] = total >= quorum && yes == no ? 1 : 0;
        isMarginal[item] = total == quorum || (total > quorum && lead <= 1) ? 1 : 0;
    }
    for (std::size_t item = 0; item < size; ++item)
        if (isMarginal[item] != 0)
            marginalCases_.push_back(item);
}

std::vector<ReferenceChange> Panel::getChangesWithout(std::size_t expert) const {
    const std::string& name = ratings_.raters()[expert].name;
    const auto voter =
        std::ranges::contains(voters_, expert)
            ? std::ranges::find(voters_, expert)
            : std::ranges::find_if(voters_, [&](auto one) { return ratings_.raters()[one].name == name; });
    const AnswerColumn ownVotes = voter != voters_.end() ? ratings_.answers(*voter, condition_) : AnswerColumn();
    const auto [first, last] = adjudicatedCases_.equal_range(name);
    std::vector<std::size_t> ownAdjudications;
    for (auto entry = first; entry != last; ++entry)
        ownAdjudications.push_back(entry->second);
    std::ranges::sort(ownAdjudications);

    std::vector<ReferenceChange> changes;
    const auto addChange = [&](std::size_t item, Answer ifTied) {
        const Answer vote = ownVotes.empty() ? Answer::None : ownVotes[item];
        const int yes = votes_.present[item] - (vote == Answer::Present ? 1 : 0);
        const int no = votes_.absent[item] - (vote == Answer::Absent ? 1 : 0);
        const bool hasQuorum = yes + no >= quorum_;
        const Answer verdict = yes == no ? ifTied : toAnswer(yes > no);
        const ReferenceChange change{item, hasQuorum ? verdict : Answer::None, hasQuorum && yes == no};
        if (change.answer != majority_.answers[item] || change.tied != (majority_.tied[item] != 0))
            changes.push_back(change);
    };
    for (const std::size_t item : ownAdjudications)
        addChange(item, Answer::None);
    if (voter != voters_.end()) {
        const std::span<const std::size_t> ownCases = ratings_.getCaseIndices(*voter);
        for (const std::size_t item : ownCases.size() < marginalCases_.size() ? ownCases : marginalCases_)
            if (!std::ranges::binary_search(ownAdjudications, item))
                addChange(item, tieBreak_[item]);
    }
    return changes;
}

Reference Panel::majorityWithout(std::size_t expert) const {
    Reference reference = majority_;
    for (const ReferenceChange& change : getChangesWithout(expert)) {
        reference.answers[change.item] = change.answer;
        reference.tied[change.item] = change.tied ? 1 : 0;
    }
    return reference;
}

std::vector<Reference> Panel::referencesFor(std::size_t rater, Standard standard) const {
    std::vector<Reference> references;
    if (standard == Standard::Labels)
        references.push_back(getLabelReference(ratings_, condition_));
    else if (ratings_.raters()[rater].group == Group::Expert)
        references.push_back(majorityWithout(rater));
    else if (standard == Standard::LikeForLike)
        for (const std::size_t expert : voters_)
            references.push_back(majorityWithout(expert));
    else
        references.push_back(majority_);
    return references;
}

std::vector<std::vector<ReferencedCase>> listReferencedCases(const Ratings& ratings, const AnalysisPlan& plan,
                                                             Standard standard, std::size_t condition,
                                                             std::span<const std::size_t> raters) {
    std::vector<std::vector<ReferencedCase>> lists;
    if (raters.empty())
        return lists;
    std::optional<Panel> panel;
    std::vector<Answer> reference = standard == Standard::Labels
                                        ? getLabelReference(ratings, condition).answers
                                        : panel.emplace(ratings, plan, condition).majority().answers;
    for (const std::size_t rater : raters) {
        std::vector<ReferenceChange> changes;
        if (panel && ratings.raters()[rater].group == Group::Expert)
            changes = panel->getChangesWithout(rater);
        const auto swapChanges = [&] {
            for (ReferenceChange& change : changes)
                std::swap(reference[change.item], change.answer);
        };
        swapChanges();
        std::vector<ReferencedCase>& cases = lists.emplace_back();
        for (const std::size_t item : ratings.getCaseIndices(rater))
            if (isDecided(reference[item]))
                cases.push_back({item, reference[item] == Answer::Present});
        swapChanges();
    }
    return lists;
}

Standard chooseMainStandard(const Ratings& ratings, const AnalysisPlan& plan) {
    if (plan.primary)
        return plan.primary->standard;
    const auto report = ratings.firstMember(Group::Report);
    if (!report || !ratings.hasAnswered(*report))
        return Standard::Majority;
    if (ratings.raters()[*report].name == truthRaterName ||
        std::ranges::all_of(ratings.members(Group::Expert),
                            [&](std::size_t expert) { return !ratings.raters()[expert].arm.empty(); }))
        return Standard::Labels;
    for (std::size_t condition = 0; condition < ratings.conditions().size(); ++condition)
        if (std::ranges::any_of(Panel(ratings, plan, condition).majority().answers, isDecided))
            return Standard::Majority;
    return Standard::Labels;
}

} // namespace pantomo
