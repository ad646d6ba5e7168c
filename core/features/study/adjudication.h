#pragma once

#include "core/features/study/study.h"

namespace pantomo {

struct Adjudicator {
    std::string name;
    /// Someone who is not a reader of the study. It is explicit, so that a misspelled expert is never taken for one.
    bool isOutside = false;
};

/// A case and condition on which the experts' panel, or a panel that leaves one expert out, is tied.
struct AdjudicationTask {
    std::string caseCode;
    std::size_t condition = 0; ///< index in Adjudication::getBrief().conditions
    int tooth = 0;             ///< 0 unless the protocol lets readers see it
    int presentVotes = 0;
    int absentVotes = 0;
    Answer decision = Answer::None;
};

/// Everything that an adjudicator can see: the images and the anonymous votes of the experts. It exposes no
/// prediction, label, stratum, reader name or student's answer.
class Adjudication {
public:
    /// Throws Error if the study is closed, or if `adjudicator` may not adjudicate in it.
    Adjudication(const Study& study, Adjudicator adjudicator);

    const Brief& getBrief() const { return brief_; }
    /// Ordered by case and condition. Ties that only occur in the adjudicator's own reference are left out.
    const std::vector<AdjudicationTask>& getTasks() const { return tasks_; }
    Crop getCrop(std::size_t index) const;
    /// Empty unless the protocol lets readers see the whole image.
    Crop getWholeImage(std::size_t index) const;
    void decide(std::size_t index, Answer decision);

private:
    Study study_;
    Adjudicator adjudicator_;
    Brief brief_;
    std::vector<AdjudicationTask> tasks_;
    std::vector<StudyCase> cases_; ///< one for each task
};

/// Records a decision, which counts under TieRule::Adjudicate wherever a panel is tied, except in the reference of the
/// expert who made it. Answer::None withdraws a decision. Throws Error if the study is closed.
void adjudicateCase(Study& study, std::string_view caseCode, std::string_view condition, Answer decision,
                    const Adjudicator& adjudicator);

} // namespace pantomo
