#include "core/features/review/review_events.h"

#include "core/domain/stored_text.h"
#include "core/project/storage/case_reviews.h"

namespace pantomo {

std::string describeReviewAction(std::string_view action) {
    static const EventCatalog catalog{{"verdict", storedText("%1 on %2: %3")},
                                      {"confirm_missing", storedText("Confirm the missing teeth")},
                                      {"brush", storedText("Brush on %1")},
                                      {"eraser", storedText("Eraser on %1")},
                                      {"outline", storedText("Outline %1")},
                                      {"split", storedText("Split %1")},
                                      {"merge", storedText("Merge %1 into %2")},
                                      {"delete", storedText("Delete %1")},
                                      {"renumber", storedText("Renumber %1 to %2")},
                                      {"shift", storedText("Shift the numbers from %1")},
                                      {"adopt_teeth", storedText("Take the teeth of another layer")},
                                      {"finish_outlines", storedText("Mark the outlines as finished")},
                                      {"consensus", storedText("Save the consensus")},
                                      {"restore", storedText("Go back to an earlier state")},
                                      {"add_note", storedText("Add a note")},
                                      {"edit_note", storedText("Edit a note")},
                                      {"remove_note", storedText("Remove a note")},
                                      {"grade_image", storedText("Grade the image")},
                                      {"chart", storedText("Chart %1")},
                                      {"add_annotation", storedText("Add annotation %1")},
                                      {"label_annotation", storedText("Label annotation %1")},
                                      {"remove_annotation", storedText("Remove annotation %1")},
                                      {"impression", storedText("Edit the impression and recommendations")},
                                      {"commit", storedText("Commit the unaided reading")},
                                      {"sign", storedText("Sign off")},
                                      {"submit", storedText("Submit for countersignature")},
                                      {"withdraw", storedText("Withdraw the submission")},
                                      {"amend", storedText("Start an amendment")},
                                      {"discard_amendment", storedText("Discard the amendment")},
                                      {"sign_addendum", storedText("Sign an addendum")},
                                      {reorientEventId, storedText("Flip or rotate the image")},
                                      {"undo", storedText("Undo: %1")},
                                      {"redo", storedText("Redo: %1")}};
    return catalog.describe(decodeEvent(action));
}

} // namespace pantomo
