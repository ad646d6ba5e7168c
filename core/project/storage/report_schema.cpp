#include "core/project/storage/schema.h"

namespace pantomo {

const char* const reportSchema = R"(
CREATE TABLE reports (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    radiograph INTEGER REFERENCES radiographs ON DELETE SET NULL,
    method TEXT NOT NULL DEFAULT '',
    problem TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX reports_by_radiograph ON reports (radiograph);

CREATE TABLE report_findings (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    tooth INTEGER NOT NULL,
    condition TEXT NOT NULL REFERENCES conditions (id),
    sentence TEXT NOT NULL,
    PRIMARY KEY (report, tooth, condition)
) STRICT, WITHOUT ROWID;

CREATE TABLE report_corrections (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    tooth INTEGER NOT NULL,
    condition TEXT NOT NULL REFERENCES conditions (id),
    sentence TEXT NOT NULL,
    present INTEGER NOT NULL,
    PRIMARY KEY (report, tooth, condition)
) STRICT, WITHOUT ROWID;

CREATE TABLE report_phrases (
    key TEXT NOT NULL,
    condition TEXT NOT NULL,
    text TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (key, condition)
) STRICT, WITHOUT ROWID;

CREATE TABLE report_decisions (
    key TEXT PRIMARY KEY,
    condition TEXT NOT NULL,
    merged_into TEXT NOT NULL
) STRICT;
)";

} // namespace pantomo
