#include "core/project/storage/schema.h"

namespace pantomo {

// A study holds its own crops, predictions and labels, so nothing that later happens to the project changes it.
const char* const studySchema = R"(
CREATE TABLE studies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    protocol TEXT NOT NULL,
    passphrase TEXT NOT NULL,
    frozen TEXT NOT NULL DEFAULT '',
    closed TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE study_cases (
    id INTEGER PRIMARY KEY,
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    code TEXT NOT NULL,
    patient TEXT NOT NULL,
    stratum TEXT NOT NULL,
    practice INTEGER NOT NULL,
    radiograph INTEGER REFERENCES radiographs ON DELETE SET NULL,
    tooth INTEGER NOT NULL,
    source TEXT NOT NULL,
    UNIQUE (study, code)
) STRICT;

CREATE TABLE study_crops (
    study_case INTEGER PRIMARY KEY REFERENCES study_cases ON DELETE CASCADE,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    png BLOB NOT NULL
) STRICT;

CREATE TABLE study_readers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    name TEXT NOT NULL COLLATE NOCASE,
    reader_group TEXT NOT NULL,
    simulated INTEGER NOT NULL,
    UNIQUE (study, name)
) STRICT;

CREATE TABLE study_tasks (
    reader INTEGER NOT NULL REFERENCES study_readers ON DELETE CASCADE,
    position INTEGER NOT NULL,
    study_case INTEGER NOT NULL REFERENCES study_cases ON DELETE CASCADE,
    repeat INTEGER NOT NULL,
    token TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(16)))),
    PRIMARY KEY (reader, position)
) STRICT;
CREATE INDEX study_tasks_by_case ON study_tasks (study_case);

CREATE TABLE study_responses (
    id INTEGER PRIMARY KEY,
    reader INTEGER NOT NULL REFERENCES study_readers ON DELETE CASCADE,
    study_case INTEGER NOT NULL REFERENCES study_cases ON DELETE CASCADE,
    repeat INTEGER NOT NULL,
    answers TEXT NOT NULL,
    probabilities TEXT NOT NULL,
    milliseconds INTEGER NOT NULL,
    token TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;
CREATE INDEX study_responses_by_reader ON study_responses (reader);
CREATE INDEX study_responses_by_case ON study_responses (study_case);

CREATE TABLE study_log (
    id INTEGER PRIMARY KEY,
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;
)";

} // namespace pantomo
