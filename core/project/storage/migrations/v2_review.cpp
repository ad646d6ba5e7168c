#include "core/domain/legacy_text.h"
#include "core/project/storage/migrations/v2.h"

namespace pantomo::v2 {
namespace {

constexpr const char* reviewTables = R"(
CREATE TABLE accounts (
    name TEXT PRIMARY KEY,
    role TEXT NOT NULL CHECK (role IN ('resident', 'consultant')),
    salt BLOB NOT NULL,
    iterations INTEGER NOT NULL,
    hash BLOB NOT NULL
) STRICT;

CREATE TABLE pending_notes (
    radiograph INTEGER NOT NULL REFERENCES radiographs ON DELETE CASCADE,
    person TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (radiograph, person)
) STRICT;
)";

// Format 1 let a signer go on editing without a further signature. Those edits become an amendment in progress, whose
// worklist status is 6. The same status marks a patient who was changed after the signature.
constexpr const char* unsignedAmendments = R"(
CREATE TEMP TABLE last_signatures AS
    SELECT l.radiograph, max(r.id) AS revision, r.layer FROM layers l JOIN revisions r ON r.layer = l.id
    JOIN revised_fields f ON f.revision = r.id AND f.key = 'signed' AND f.value NOT NULL GROUP BY l.radiograph;
INSERT INTO revised_fields
    SELECT min(r.id), 'amending', CAST(s.revision AS TEXT) FROM last_signatures s
    JOIN revisions r ON r.layer = s.layer AND r.id > s.revision GROUP BY s.layer;
UPDATE worklist SET status = 6 WHERE radiograph IN (
    SELECT s.radiograph FROM last_signatures s JOIN radiographs g ON g.id = s.radiograph
    WHERE EXISTS (SELECT 1 FROM revisions r WHERE r.layer = s.layer AND r.id > s.revision)
    OR EXISTS (SELECT 1 FROM revised_fields f WHERE f.revision = s.revision AND f.key = 'signed_for' AND f.value !=
        g.patient || char(10) || g.patient_name || char(10) || g.date || char(10) || ifnull(g.age, '')));
DROP TABLE last_signatures;
)";

void convertRevisionActions(Database& database) {
    const std::vector<LegacyPattern> patterns = {{"verdict", "%1 on %2: %3"},
                                                 {"confirm_missing", "Confirm the missing teeth"},
                                                 {"brush", "Brush on %1"},
                                                 {"eraser", "Eraser on %1"},
                                                 {"outline", "Outline %1"},
                                                 {"split", "Split %1"},
                                                 {"merge", "Merge %1 into %2"},
                                                 {"delete", "Delete %1"},
                                                 {"renumber", "Renumber %1 to %2"},
                                                 {"shift", "Shift the numbers from %1"},
                                                 {"adopt_teeth", "Take the teeth of another layer"},
                                                 {"restore", "Go back to an earlier state"},
                                                 {"add_note", "Add a note"},
                                                 {"remove_note", "Remove a note"},
                                                 {"grade_image", "Grade the image"},
                                                 {"commit", "Commit the unaided reading"},
                                                 {"sign", "Sign off"},
                                                 {"undo", "Undo: %1"},
                                                 {"redo", "Redo: %1"},
                                                 {"", "Missing tooth"},
                                                 {"", "present"},
                                                 {"", "absent"},
                                                 {"", "unsure"},
                                                 {"", "not reviewed"}};
    std::vector<std::pair<Id, std::string>> actions;
    for (auto row = database.query("SELECT id, action FROM revisions"); row.next();)
        actions.emplace_back(row.integer(0), row.text(1));
    auto update = database.query("UPDATE revisions SET action = ? WHERE id = ?");
    for (const auto& [id, action] : actions)
        update.bind(encodeEvent(parseLegacyText(action, patterns)), id).next();
}

} // namespace

void migrateReview(Database& database) {
    database.script(reviewTables);
    database.script(unsignedAmendments);
    convertRevisionActions(database);
}

} // namespace pantomo::v2
