#include "core/features/review/comparison.h"

#include "core/base/message.h"
#include "core/domain/fdi.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/tooth_id.h"
#include "core/domain/tooth_matching.h"
#include "core/features/review/clinical_wording.h"

#include <array>
#include <set>

namespace pantomo {
namespace {

bool isPositive(FindingState state) {
    return state >= FindingState::Predicted;
}

FindingState convertToState(Verdict verdict) {
    return std::array{FindingState::Present, FindingState::Absent, FindingState::Possible}.at(
        static_cast<std::size_t>(verdict));
}

FindingState getImplantState(const CaseDocument& document, int site) {
    if (readCharting(document.review(), site).prosthesis == Prosthesis::Implant)
        return FindingState::Present;
    if (const int implant = toothId(site, ToothKind::Implant); findTooth(document.teeth(), implant) != nullptr) {
        const std::optional<Verdict> verdict = document.review().verdict({implant, implantFinding});
        return verdict ? convertToState(*verdict) : FindingState::Predicted;
    }
    if (findTooth(document.teeth(), site) != nullptr)
        return FindingState::Absent;
    return document.isSigned() ? FindingState::NotReported : FindingState::NotAssessed;
}

FindingState getFindingState(const CaseDocument& document, const Finding& finding) {
    if (finding.condition == implantFinding)
        return getImplantState(document, finding.tooth);
    if (const auto verdict = document.review().verdict(finding))
        return convertToState(*verdict);
    const Tooth* tooth = findTooth(document.teeth(), finding.tooth);
    if (finding.condition == missingTooth) {
        if (tooth != nullptr)
            return FindingState::Absent;
        const bool hasImplant = findTooth(document.teeth(), toothId(finding.tooth, ToothKind::Implant)) != nullptr;
        return hasImplant || std::ranges::contains(emptySites(document.teeth()), finding.tooth)
                   ? FindingState::Predicted
                   : FindingState::NotAssessed;
    }
    const Prediction* prediction = tooth != nullptr ? tooth->prediction(finding.condition) : nullptr;
    if (prediction != nullptr && prediction->positive())
        return FindingState::Predicted;
    if (document.getStage() == ReportStage::Signed)
        return FindingState::NotReported;
    return prediction == nullptr ? FindingState::NotAssessed : FindingState::NotPredicted;
}

/// A finding that a reader reported on the prior is resolved only by a reader's verdict, not by the model's silence.
ChangeKind classifyAppearance(FindingState priorState, FindingState currentState) {
    if (std::min(priorState, currentState) == FindingState::NotAssessed ||
        (priorState >= FindingState::Possible && currentState != FindingState::Absent))
        return ChangeKind::Uncertain;
    return isPositive(priorState) ? ChangeKind::NoLongerSeen : ChangeKind::New;
}

std::string describeComparedState(const CaseDocument& document, const Finding& finding, FindingState state,
                                  const std::vector<Condition>& conditions) {
    if (finding.condition == missingTooth && state == FindingState::Absent)
        return message("tooth present");
    if (finding.condition == missingTooth && state == FindingState::Predicted)
        return message("no tooth found, not reviewed");
    if (finding.condition == missingTooth && state == FindingState::Present)
        return message("missing tooth");
    if (state < FindingState::Possible)
        return describe(state);
    const std::string phrase = describeFinding(finding, readCharting(document.review(), finding.tooth), conditions);
    return describe(state) + phrase.substr(getClinicalTerm(finding.condition, conditions).size());
}

} // namespace

std::vector<ToothChange> compareCases(const CaseDocument& prior, const CaseDocument& current,
                                      const std::vector<Condition>& conditions) {
    std::set<Finding> findings;
    for (const int site : fdi::all())
        findings.insert({{site, missingTooth}, {site, implantFinding}});
    for (const CaseDocument* document : {&prior, &current}) {
        findings.insert_range(proposedFindings(document->teeth()));
        findings.insert_range(document->review().verdicts | std::views::keys);
    }
    std::erase_if(findings, [](const Finding& finding) {
        return finding.condition == implantFinding && finding.tooth != siteOf(finding.tooth);
    });
    std::vector<ToothChange> changes;
    for (const Finding& finding : findings) {
        const bool isAboutSite = finding.condition == missingTooth || finding.condition == implantFinding;
        if (!isAboutSite && !prior.teeth().teeth.empty() && !current.teeth().teeth.empty() &&
            (findTooth(prior.teeth(), finding.tooth) == nullptr) !=
                (findTooth(current.teeth(), finding.tooth) == nullptr) &&
            !isPositive(getFindingState(current, finding)))
            continue;
        ToothChange change{.finding = finding,
                           .priorState = getFindingState(prior, finding),
                           .currentState = getFindingState(current, finding),
                           .term = getClinicalTerm(finding.condition, conditions)};
        change.priorText = describeComparedState(prior, finding, change.priorState, conditions);
        change.currentText = describeComparedState(current, finding, change.currentState, conditions);
        if (isPositive(change.priorState) != isPositive(change.currentState))
            change.kind = classifyAppearance(change.priorState, change.currentState);
        else if (std::min(change.priorState, change.currentState) >= FindingState::Possible &&
                 change.priorText != change.currentText)
            change.kind = ChangeKind::Changed;
        else
            continue;
        if (finding.condition == missingTooth && change.kind == ChangeKind::NoLongerSeen) {
            change.kind = ChangeKind::New;
            change.term = message("tooth");
        }
        changes.push_back(std::move(change));
    }
    std::ranges::stable_sort(changes, {}, [](const ToothChange& change) { return siteOf(change.finding.tooth); });
    return changes;
}

std::string describe(FindingState state) {
    return std::array{message("not assessed"), message("not predicted"),           message("not reported"),
                      message("absent"),       message("predicted, not reviewed"), message("possible"),
                      message("present")}
        .at(static_cast<std::size_t>(state));
}

std::string describe(ChangeKind kind) {
    return std::array{message("New"), message("No longer seen"), message("Changed"), message("Not comparable")}.at(
        static_cast<std::size_t>(kind));
}

} // namespace pantomo
