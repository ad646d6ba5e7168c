#include "core/features/study/case_key.h"

#include "core/base/output.h"
#include "core/features/study/lock.h"
#include "core/formats/tables/csv.h"
#include "core/project/storage/case_store.h"
#include "core/project/storage/output_log.h"

namespace pantomo {

void exportCaseKey(Study& study, const Path& file, std::string_view passphrase) {
    if (!acceptsPassphrase(study, passphrase))
        throw Error("the key identifies patients, so it needs the coordinator's passphrase");
    OutputFile output(file,
                      {"study-key", study.project().getUuid() + '/' + std::to_string(study.id()), Privacy::Identified});
    const CaseStore store(study.project());
    CsvWriter csv({"case", "radiograph", "tooth", "patient_code", "patient_id", "practice"});
    for (const StudyCase& item : study.store().cases()) {
        const RadiographRecord record = item.radiograph ? store.radiograph(*item.radiograph) : RadiographRecord();
        csv.row(item.code, item.radiograph ? record.name : item.source,
                item.tooth != 0 ? std::optional(item.tooth) : std::nullopt, item.patient, record.patient,
                item.practice);
    }
    recordOutput(study.project(), "study-key", file);
    writeFile(output.getStagingPath(), csv.text());
    std::filesystem::permissions(output.getStagingPath(),
                                 std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
    output.commit();
    study.log(LogKind::Note, makeEvent("key_exported"));
}

} // namespace pantomo
