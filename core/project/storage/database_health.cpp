#include "core/project/storage/database_health.h"

#include "core/base/message.h"

namespace pantomo {

std::vector<std::string> databaseFaults(const Database& database) {
    std::vector<std::string> faults;
    try {
        for (auto row = database.query("PRAGMA integrity_check(5)"); row.next();)
            if (row.text(0) != "ok")
                faults.push_back(row.text(0));
        for (auto row = database.query(R"(SELECT "table", count(*) FROM pragma_foreign_key_check GROUP BY 1)");
             row.next();)
            faults.push_back(message("records in '%1' that refer to missing ones: %2", row.text(0), row.integer(1)));
    } catch (const Error& error) {
        faults.emplace_back(error.what());
    }
    return faults;
}

} // namespace pantomo
