#pragma once

#include "core/domain/condition.h"
#include "core/features/review/case_document.h"

namespace pantomo {

/// What one radiograph says of one finding.
enum class FindingState {
    NotAssessed,
    NotPredicted, ///< unreviewed, and below the model's threshold
    NotReported,  ///< a signed report does not list it
    Absent,
    Predicted, ///< unreviewed, and proposed by the model
    Possible,
    Present,
};

enum class ChangeKind {
    New,
    NoLongerSeen,
    Changed,   ///< its certainty or its charted details differ
    Uncertain, ///< one radiograph has it, and it was not assessed on the other
};

struct ToothChange {
    Finding finding; ///< for missingTooth and implantFinding, its tooth is the site
    ChangeKind kind = ChangeKind::New;
    FindingState priorState = FindingState::NotAssessed;
    FindingState currentState = FindingState::NotAssessed;
    std::string term;      ///< the condition in clinical words
    std::string priorText; ///< the state, or the charted details
    std::string currentText;
};

/// The findings that differ between two radiographs of a patient, by tooth number. A tooth that is outlined on only one
/// of them has just the change of its presence.
std::vector<ToothChange> compareCases(const CaseDocument& prior, const CaseDocument& current,
                                      const std::vector<Condition>& conditions);

std::string describe(FindingState state);
std::string describe(ChangeKind kind);

} // namespace pantomo
