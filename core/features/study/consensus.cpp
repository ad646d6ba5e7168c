#include "core/features/study/consensus.h"

#include "core/project/labels/held_out.h"
#include "core/stats/reference.h"

#include <algorithm>

namespace pantomo {

std::string ConsensusSummary::describe() const {
    std::string text = message("Labels: %1 present and %2 absent. Unknown, because the experts did not decide: %3.",
                               presentCount, absentCount, undecidedCount);
    if (heldOutCount > 0)
        text += ' ' + message("Of these labels, %1 are on patients of the validation or test split, and are used "
                              "for evaluation only.",
                              heldOutCount);
    return text;
}

ConsensusSummary publishConsensus(Study& study) {
    Transaction transaction(study.project().database());
    if (!study.isClosed())
        throw Error("close the study first, so that its consensus is final");
    const Protocol protocol = study.protocol();
    const Ratings ratings = study.ratings();
    for (const std::size_t expert : ratings.members(Group::Expert))
        if (ratings.raters()[expert].simulated && !protocol.synthetic)
            throw Error("'%1' is a simulated expert, whose answers cannot label real radiographs",
                        ratings.raters()[expert].name);
    std::vector<StudyCase> cases = study.store().cases();
    std::erase_if(cases, [](const StudyCase& item) { return item.practice; });
    if (std::ranges::none_of(cases, [](const StudyCase& item) { return item.radiograph.has_value(); }))
        throw Error("the cases of this study are not teeth of the project's radiographs");
    std::set<Id> trainable;
    for (const RadiographRecord& record : withoutHeldOutPatients(CaseStore(study.project()).radiographs()))
        trainable.insert(record.id);

    // A tie that the protocol counts as present or absent is a convention of the analysis, not a finding.
    AnalysisPlan plan = protocol.plan;
    if (plan.ties != TieRule::Adjudicate)
        plan.ties = TieRule::LeaveOut;
    ConsensusSummary summary;
    std::vector<PublishedLabel> labels;
    for (std::size_t condition = 0; condition < protocol.conditions.size(); ++condition) {
        const Panel panel(ratings, plan, condition);
        for (std::size_t item = 0; item < cases.size(); ++item) {
            const Answer answer = panel.majority().answers[item];
            if (!isDecided(answer)) {
                ++summary.undecidedCount;
                continue;
            }
            ++(answer == Answer::Present ? summary.presentCount : summary.absentCount);
            summary.heldOutCount += trainable.contains(cases[item].radiograph.value_or(0)) ? 0 : 1;
            labels.push_back({cases[item].id, protocol.conditions[condition].id, answer == Answer::Present});
        }
    }
    if (labels.empty())
        throw Error("the experts have decided no case, so there is no consensus");
    StudyStore(study.store()).setPublishedLabels(labels);
    study.log(LogKind::Note, makeEvent("consensus_published", labels.size()));
    transaction.commit();
    return summary;
}

void withdrawConsensus(Study& study) {
    Transaction transaction(study.project().database());
    if (study.store().countPublishedLabels() == 0)
        return;
    StudyStore(study.store()).setPublishedLabels({});
    study.log(LogKind::Note, makeEvent("consensus_withdrawn"));
    transaction.commit();
}

} // namespace pantomo
