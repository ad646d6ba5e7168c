#include "core/domain/condition_catalog.h"
#include "core/project/storage/migrations/v2.h"

namespace pantomo::v2 {

void migrateLabels(Database& database) {
    // In the new columns of `conditions`, NULL selects the built-in value, and lists have one item per line.
    // `teeth.number_source` is described in stated_numbers.cpp.
    // `numbering_doubts` names the jaws in which an imported layer's quadrants contradict the sides of the image.
    database.script(R"(
ALTER TABLE conditions ADD COLUMN aliases TEXT;
ALTER TABLE conditions ADD COLUMN colour INTEGER;
ALTER TABLE conditions ADD COLUMN grades TEXT;
ALTER TABLE conditions ADD COLUMN study_default INTEGER;
ALTER TABLE teeth ADD COLUMN number_source INTEGER NOT NULL DEFAULT 0;

CREATE TABLE numbering_doubts (
    layer INTEGER PRIMARY KEY REFERENCES layers ON DELETE CASCADE,
    radiograph INTEGER NOT NULL REFERENCES radiographs ON DELETE CASCADE,
    upper_jaw INTEGER NOT NULL,
    lower_jaw INTEGER NOT NULL
) STRICT;
CREATE INDEX numbering_doubts_by_radiograph ON numbering_doubts (radiograph);
)");
    if (database.integer("SELECT count(*) FROM conditions") == 0)
        return; // a new project inserts all built-in conditions afterwards
    for (const char* id : {"crown", "filling", "bone_loss"}) {
        const Condition& condition = *ConditionCatalog::getBuiltIn().findById(id);
        // A condition that the project defined under this id remains one that its studies ask about.
        database.run("INSERT INTO conditions (id, name, definition) VALUES (?, ?, ?) "
                     "ON CONFLICT (id) DO UPDATE SET study_default = 1",
                     condition.id, condition.name, condition.definition);
    }
}

} // namespace pantomo::v2
