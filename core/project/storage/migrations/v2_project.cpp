#include "core/project/storage/migrations/v2.h"

namespace pantomo::v2 {

void migrateProject(Database& database) {
    database.run("INSERT OR IGNORE INTO settings VALUES ('uuid', lower(hex(randomblob(16))))");
}

} // namespace pantomo::v2
