#include "core/project/analysis/batch_analysis.h"

#include "core/base/message.h"
#include "core/project/analysis/engine.h"
#include "core/project/storage/case_store.h"

namespace pantomo::training {

int analyseRadiographs(Project& project, Which which, const Progress& progress, const Failed& failed) {
    CaseStore cases(project);
    Engine engine(project.folder());
    const std::string active = which == Which::Outdated ? engine.model().id : std::string();
    const std::vector<RadiographRecord> records = cases.radiographs();
    int analysed = 0;
    for (std::size_t index = 0; index < records.size(); ++index) {
        progress(index, records.size());
        const RadiographRecord& record = records[index];
        if (which == Which::Outdated ? cases.modelAnalysis(record.id).value_or(Analysis()).model == active
                                     : cases.currentOutlines(record.id).has_value())
            continue;
        try {
            cases.saveAnalysis(record.id, engine.analyse(record.file));
            ++analysed;
        } catch (const Error& error) {
            failed(record.name + ": " + error.what());
        }
    }
    return analysed;
}

} // namespace pantomo::training
