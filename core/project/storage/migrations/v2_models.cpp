#include "core/project/storage/migrations/v2.h"

namespace pantomo::v2 {

void migrateModels(Database& database) {
    database.run("ALTER TABLE predictions ADD COLUMN outline BLOB NOT NULL DEFAULT x''");
    database.run("ALTER TABLE predictions ADD COLUMN model TEXT NOT NULL DEFAULT ''");
    database.run("UPDATE predictions SET model = (SELECT source FROM layers WHERE id = layer)");
}

} // namespace pantomo::v2
