#include "core/project/storage/output_log.h"

#include "core/base/message.h"

namespace pantomo {

void recordOutput(Project& project, std::string_view kind, const Path& path) {
    try {
        project.database().run("INSERT OR REPLACE INTO output_log (kind, location, last_radiograph) "
                               "SELECT ?, ?, ifnull(max(id), 0) FROM radiographs",
                               kind, toUtf8(absolute(path).lexically_normal()));
    } catch (const Error&) {
        return; // a read-only project or a full disk must not prevent a backup
    }
}

std::vector<LoggedOutput> getOutputsSinceImport(const Project& project, Id radiograph) {
    std::vector<LoggedOutput> outputs;
    for (auto row = project.database().query(
             "SELECT kind, location, created FROM output_log WHERE last_radiograph >= ? ORDER BY created", radiograph);
         row.next();)
        outputs.push_back({row.text(0), row.text(1), row.text(2)});
    return outputs;
}

} // namespace pantomo
