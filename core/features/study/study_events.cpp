#include "core/features/study/study_events.h"

#include "core/domain/stored_text.h"

namespace pantomo {

std::string describeStudyEvent(const LogEvent& event) {
    // The ids and the order of their arguments are stored in projects and protocol files. The patterns may change.
    static const EventCatalog catalog{
        {"study_created", storedText("The study was created with %1 cases.")},
        {"study_frozen", storedText("The first answer froze the protocol.")},
        {"study_closed", storedText("The study was closed.")},
        {"study_reopened", storedText("The study was opened again.")},
        {"reader_added", storedText("Reader '%1' (%2) was added.")},
        {"reader_removed", storedText("Reader '%1' was removed before answering.")},
        {"reader_excluded", storedText("Reader '%1' was excluded. Reason: %2")},
        {"reader_included", storedText("Reader '%1' was included again. Reason: %2")},
        {"reader_incomplete", storedText("Reader '%1' answered %2 of %3 cases, less than the minimum completion of "
                                         "%4%, and is excluded.")},
        {"source_added", storedText("'%1' (%2) was added from a table.")},
        {"package_made", storedText("A package was made for '%1'.")},
        {"package_merged", storedText("The package of '%1' was merged. %2")},
        {"ratings_imported", storedText("Ratings were imported from a table. %1")},
        {"merge_counts", storedText("New answers: %1. Revised: %2. Already known: %3. Conflicts: %4.")},
        {"withdrawn_count", storedText("Answers to cases that are no longer in the study: %1.")},
        {"adjudicated", storedText("%1 adjudicated %2 in case %3, blinded: %4.")},
        {"adjudicated_unblinded", storedText("%1 adjudicated %2 in case %3: %4.")},
        {"results_seen", storedText("Results were seen while the study was open: %1.")},
        {"passphrase_removed", storedText("The lock on the reading mode was removed.")},
        {"passphrase_set", storedText("A new passphrase was set.")},
        {"setting_changed", storedText("%1 changed from %2 to %3.")},
        {"primary_comparison", storedText("%1 against %2 (%3, margin %4)")},
        {"reason", storedText("Reason: %1")},
        {"case_replaced", storedText("Case %1 was replaced by another tooth of the same stratum.")},
        {"case_exchanged", storedText("Case %1 was replaced by the coordinator's choice.")},
        {"radiograph_replaced", storedText("The radiograph of cases %1 to %2 was replaced by that of cases %3 to %4.")},
        {"case_masked", storedText("Burned-in text was masked in the images of these cases: %1.")},
        {"link_revoked", storedText("The link of '%1' was revoked.")},
        {"link_renewed", storedText("The link of '%1' was replaced by a new one.")},
        {"case_removed", storedText("Cases were removed before the first answer: %1.")},
        {"case_erased", storedText("Cases were deleted with their radiograph: %1.")},
        {"key_exported", storedText("The key from case codes to radiographs was exported.")},
        {"consensus_published", storedText("The experts' consensus became %1 labels of the project.")},
        {"consensus_withdrawn", storedText("The experts' consensus was removed from the project's labels.")},
        {"empty_split", storedText("No tooth is in the split '%1'. Draw from all radiographs instead.")},
        {"not_assessed", storedText("Not assessed by the model, so no cases were drawn for: %1.")},
        {"not_labelled", storedText("No report or imported labels, so no cases were drawn for: %1.")},
        {"true_positives", storedText("%1, true positives")},
        {"false_positives", storedText("%1, false positives")},
        {"false_negatives", storedText("%1, false negatives")},
        {"stratum_shortfall", storedText("%1: %2 of %3.")},
        {"training_omitted", storedText("Radiographs left out because a model was trained on their patients: %1.")},
        {"training_included", storedText("A model was trained on the patients of %1 of the study's radiographs, so "
                                         "its results are optimistic.")},
        {"withheld_omitted", storedText("Radiographs left out because of burned-in text: %1.")},
        {"numbering_omitted", storedText("Radiographs left out because their numbering is unconfirmed: %1.")}};
    return catalog.describe(event);
}

std::string describeStudyEvents(const std::vector<LogEvent>& events) {
    return describeStudyEvent(makeSequence(events));
}

} // namespace pantomo
