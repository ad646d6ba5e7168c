#include "core/project/storage/study_erasure.h"

#include "core/project/storage/study_store.h"

namespace pantomo {

std::size_t eraseStudyCases(Project& project, Id radiograph) {
    std::size_t caseCount = 0;
    for (const StudyRecord& record : StudyStore::all(project)) {
        StudyStore store(project, record.id);
        std::vector<LogEvent> codes;
        for (const StudyCase& item : store.cases()) {
            if (item.radiograph == radiograph) {
                store.removeCase(item.id);
                codes.push_back(makeArgument(item.code));
            }
        }
        caseCount += codes.size();
        if (!codes.empty())
            store.log(record.frozen.empty() ? LogKind::Note : LogKind::Amendment,
                      makeEvent("case_erased", makeList(std::move(codes))));
    }
    project.database().run("DELETE FROM study_rejected_teeth WHERE radiograph = ?", radiograph);
    return caseCount;
}

} // namespace pantomo
