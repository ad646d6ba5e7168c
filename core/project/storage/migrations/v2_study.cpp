#include "core/domain/legacy_text.h"
#include "core/project/storage/migrations/legacy_study_text.h"
#include "core/project/storage/migrations/v2.h"

namespace pantomo::v2 {
namespace {

// An empty `arm` belongs to every arm. `exclusion` is the reason, or NULL for a reader who is included.
// study_images holds one de-identified whole image for all cases of a radiograph. A case's box is its tooth in the
// radiograph, and is empty in studies of format 1; it is valid while `radiograph_file`, which encodes the orientation,
// is the radiograph's file. study_labels is a published consensus.
constexpr const char* studyChanges = R"(
ALTER TABLE study_log RENAME COLUMN text TO event;
ALTER TABLE study_readers ADD COLUMN exclusion TEXT;
ALTER TABLE study_tasks ADD COLUMN session INTEGER NOT NULL DEFAULT 0;
ALTER TABLE study_tasks ADD COLUMN arm TEXT NOT NULL DEFAULT '';
ALTER TABLE study_responses ADD COLUMN arm TEXT NOT NULL DEFAULT '';
ALTER TABLE study_responses ADD COLUMN grades TEXT NOT NULL DEFAULT '';
ALTER TABLE study_responses ADD COLUMN confidences TEXT NOT NULL DEFAULT '';

CREATE TABLE study_images (
    id INTEGER PRIMARY KEY,
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    radiograph INTEGER NOT NULL REFERENCES radiographs ON DELETE CASCADE,
    png BLOB NOT NULL,
    UNIQUE (study, radiograph)
) STRICT;

ALTER TABLE study_cases ADD COLUMN image INTEGER REFERENCES study_images ON DELETE SET NULL;
ALTER TABLE study_cases ADD COLUMN x INTEGER NOT NULL DEFAULT 0;
ALTER TABLE study_cases ADD COLUMN y INTEGER NOT NULL DEFAULT 0;
ALTER TABLE study_cases ADD COLUMN width INTEGER NOT NULL DEFAULT 0;
ALTER TABLE study_cases ADD COLUMN height INTEGER NOT NULL DEFAULT 0;
ALTER TABLE study_cases ADD COLUMN radiograph_file TEXT;
UPDATE study_cases SET radiograph_file = (SELECT r.file FROM radiographs r WHERE r.id = radiograph);
CREATE INDEX study_cases_by_radiograph ON study_cases (radiograph);

CREATE TABLE study_rejected_teeth (
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    radiograph INTEGER NOT NULL REFERENCES radiographs ON DELETE CASCADE,
    tooth INTEGER NOT NULL,
    PRIMARY KEY (study, radiograph, tooth)
) STRICT;

CREATE TABLE study_labels (
    id INTEGER PRIMARY KEY,
    study_case INTEGER NOT NULL REFERENCES study_cases ON DELETE CASCADE,
    condition TEXT NOT NULL,
    present INTEGER NOT NULL,
    UNIQUE (study_case, condition)
) STRICT;
)";

/// Format 1 accepted adjudications of a closed study and logged them as notes. They become amendments.
void convertStudyLog(Database& database) {
    struct Row {
        Id id;
        Id study;
        LogEvent event;
    };
    std::vector<Row> rows;
    for (auto row = database.query("SELECT id, study, event FROM study_log ORDER BY id"); row.next();)
        rows.push_back({row.integer(0), row.integer(1), parseLegacyStudyText(row.text(2))});
    std::map<Id, bool> isClosed;
    auto update = database.query("UPDATE study_log SET event = ?, kind = iif(?, 'amendment', kind) WHERE id = ?");
    for (const auto& [id, study, event] : rows) {
        if (event.id == "study_closed" || event.id == "study_reopened")
            isClosed[study] = event.id == "study_closed";
        update.bind(encodeEvent(event), event.id == "adjudicated_unblinded" && isClosed[study], id).next();
    }
}

} // namespace

LogEvent parseLegacyStudyText(std::string_view text) {
    static const std::vector<LegacyPattern> patterns = {
        {"study_created", "The study was created with %1 cases."},
        {"study_frozen", "The first answer froze the protocol."},
        {"study_closed", "The study was closed."},
        {"study_reopened", "The study was opened again."},
        {"reader_added", "Reader '%1' (%2) was added."},
        {"reader_removed", "Reader '%1' was removed before answering."},
        {"source_added", "'%1' (%2) was added from a table."},
        {"package_made", "A package was made for '%1'."},
        {"package_merged", "The package of '%1' was merged. %2"},
        {"ratings_imported", "Ratings were imported from a table. %1"},
        {"merge_counts", "New answers: %1. Revised: %2. Already known: %3. Conflicts: %4."},
        {"adjudicated_unblinded", "%1 adjudicated %2 in case %3: %4."},
        {"results_seen", "Results were seen while the study was open: %1."},
        {"passphrase_removed", "The lock on the reading mode was removed."},
        {"passphrase_set", "A new passphrase was set."},
        {"setting_changed", "%1 changed from %2 to %3."},
        {"primary_comparison", "%1 against %2 (%3, margin %4)"},
        {"reason", "Reason: %1"},
        {"empty_split", "No tooth is in the split '%1'. Draw from all radiographs instead."},
        {"not_assessed", "Not assessed by the model, so no cases were drawn for: %1."},
        {"not_labelled", "No report or imported labels, so no cases were drawn for: %1."},
        {"true_positives", "%1, true positives"},
        {"false_positives", "%1, false positives"},
        {"false_negatives", "%1, false negatives"},
        {"stratum_shortfall", "%1: %2 of %3."},
        {"", "expert"},
        {"", "student"},
        {"", "model"},
        {"", "none"},
        {"", "present"},
        {"", "absent"},
        {"", "undecided"},
        {"", "an export"},
        {"", "the Agreement page"},
        {"", "the figures on the command line"},
        {"", "a list of cases on the command line"},
        {"", "The tie rule"},
        {"", "The quorum"},
        {"", "Kappa's group"},
        {"", "The primary comparison"},
        {"", "The number of resamples"},
        {"", "The seed"},
        {"", "Teeth without findings"},
        {"", "Picked teeth"},
        {"", "Random teeth"},
        {"", "Crops"},
        {"", "Practice cases"}};
    return parseLegacyText(text, patterns);
}

void migrateStudy(Database& database) {
    database.script(studyChanges);
    convertStudyLog(database);
}

} // namespace pantomo::v2
