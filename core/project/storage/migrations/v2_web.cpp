#include "core/project/storage/migrations/v2.h"

namespace pantomo::v2 {

void migrateWeb(Database& database) {
    // A null token is a revoked link; a reader without a row has never had one.
    database.script(R"(
CREATE TABLE study_links (
    reader INTEGER PRIMARY KEY REFERENCES study_readers ON DELETE CASCADE,
    token TEXT UNIQUE
) STRICT;
)");
}

} // namespace pantomo::v2
