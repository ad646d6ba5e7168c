#pragma once

#include "core/project/storage/database.h"

/// The steps from project format 1 to 2, in the order in which they run, in one transaction. A new project runs them
/// on the empty schema of format 1.
namespace pantomo::v2 {

void migrateProject(Database& database);
void migrateImaging(Database& database);
void migrateModels(Database& database);
void migrateLabels(Database& database);
void migrateReview(Database& database);
void migrateStudy(Database& database);
void migrateWeb(Database& database);

} // namespace pantomo::v2
