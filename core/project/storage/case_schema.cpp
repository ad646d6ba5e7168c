#include "core/project/storage/schema.h"

namespace pantomo {

// Masks are COCO run lengths over the whole image, as little-endian 32-bit numbers.
// A person's layer is the sum of its revisions, in which NULL removes an entry. Other layers never change.
// The worklist only repeats what the layers say, so that a large project opens at once.
const char* const caseSchema = R"(
CREATE TABLE radiographs (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    file TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    patient TEXT NOT NULL DEFAULT '',
    split TEXT NOT NULL DEFAULT '',
    patient_name TEXT NOT NULL DEFAULT '',
    date TEXT NOT NULL DEFAULT '',
    age INTEGER
) STRICT;
CREATE INDEX radiographs_by_name ON radiographs (name);
CREATE INDEX radiographs_by_patient ON radiographs (patient);

CREATE TABLE thumbnails (
    radiograph INTEGER PRIMARY KEY REFERENCES radiographs,
    jpeg BLOB NOT NULL
) STRICT;

CREATE TABLE worklist (
    radiograph INTEGER PRIMARY KEY REFERENCES radiographs,
    stamp INTEGER NOT NULL UNIQUE,
    status INTEGER NOT NULL,
    doubted INTEGER NOT NULL,
    uncertainty REAL,
    predicted TEXT NOT NULL,
    confirmed TEXT NOT NULL
) STRICT;

CREATE TABLE layers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    radiograph INTEGER NOT NULL REFERENCES radiographs,
    kind TEXT NOT NULL CHECK (kind IN ('model', 'outside_model', 'imported_teeth', 'imported', 'report', 'person')),
    source TEXT NOT NULL,
    caution TEXT NOT NULL DEFAULT '',
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;
CREATE INDEX layers_by_radiograph ON layers (radiograph, kind);
CREATE UNIQUE INDEX one_layer_a_person ON layers (radiograph, source) WHERE kind = 'person';

CREATE TABLE teeth (
    layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
    number INTEGER NOT NULL,
    score REAL NOT NULL,
    runs BLOB NOT NULL,
    PRIMARY KEY (layer, number)
) STRICT;

CREATE TABLE predictions (
    layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
    tooth INTEGER NOT NULL,
    condition TEXT NOT NULL,
    probability REAL NOT NULL,
    threshold REAL NOT NULL,
    heat_x INTEGER NOT NULL,
    heat_y INTEGER NOT NULL,
    heat_width INTEGER NOT NULL,
    heat_height INTEGER NOT NULL,
    heat_columns INTEGER NOT NULL,
    heat_rows INTEGER NOT NULL,
    heat BLOB NOT NULL CHECK (length(heat) = heat_columns * heat_rows),
    experimental INTEGER NOT NULL,
    PRIMARY KEY (layer, tooth, condition)
) STRICT;

CREATE TABLE label_coverage (
    layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
    condition TEXT NOT NULL REFERENCES conditions (id),
    PRIMARY KEY (layer, condition)
) STRICT;

CREATE TABLE labels (
    layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
    tooth INTEGER NOT NULL,
    condition TEXT NOT NULL REFERENCES conditions (id),
    evidence TEXT NOT NULL,
    PRIMARY KEY (layer, tooth, condition)
) STRICT;

CREATE TABLE revisions (
    id INTEGER PRIMARY KEY,
    layer INTEGER NOT NULL REFERENCES layers,
    action TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;
CREATE INDEX revisions_by_layer ON revisions (layer);

CREATE TABLE revised_teeth (
    revision INTEGER NOT NULL REFERENCES revisions,
    tooth INTEGER NOT NULL,
    runs BLOB,
    PRIMARY KEY (revision, tooth)
) STRICT;

CREATE TABLE revised_verdicts (
    revision INTEGER NOT NULL REFERENCES revisions,
    tooth INTEGER NOT NULL,
    condition TEXT NOT NULL,
    verdict TEXT CHECK (verdict IN ('present', 'absent', 'unsure')),
    PRIMARY KEY (revision, tooth, condition)
) STRICT;

CREATE TABLE revised_fields (
    revision INTEGER NOT NULL REFERENCES revisions,
    key TEXT NOT NULL,
    value TEXT,
    PRIMARY KEY (revision, key)
) STRICT;
)";

} // namespace pantomo
