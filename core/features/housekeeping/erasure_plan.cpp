#include "core/base/draft.h"
#include "core/base/folder_walk.h"
#include "core/base/ids.h"
#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/features/housekeeping/erasure.h"
#include "core/features/housekeeping/patient_traces.h"
#include "core/imaging/dicom/read/dicom_reader.h"

#include <ranges>

namespace pantomo {
namespace {

std::optional<PatientIdentity> readFileIdentity(const Path& file) {
    try {
        return summariseDicom(file).header.exposure.getIdentity();
    } catch (const Error&) {
        return std::nullopt;
    }
}

void addDependants(Project& project, ErasurePlan& plan) {
    const Database& database = project.database();
    std::set<std::string> peers;
    for (const RadiographRecord& record : plan.radiographs) {
        for (auto row = database.query("SELECT id FROM reports WHERE radiograph = ?", record.id); row.next();)
            plan.reports.push_back(row.integer(0));
        plan.studyCaseCount +=
            database.integer("SELECT count(*) FROM study_cases WHERE radiograph = ?", record.id).value_or(0);
        for (auto row = database.query("SELECT peer FROM pacs_queue WHERE radiograph = ? AND "
                                       "(state = 'sent' OR attempt_count > 0)",
                                       record.id);
             row.next();)
            peers.insert(row.text(0));
    }
    std::vector<RadiographRecord> affected = plan.radiographs;
    affected.append_range(plan.reassignedRadiographs);
    if (!affected.empty())
        plan.outputs = getOutputsSinceImport(project, std::ranges::min(affected, {}, &RadiographRecord::id).id);
    std::erase_if(plan.outputs, [prefix = toUtf8(project.folder() / "training")](const LoggedOutput& output) {
        return output.location.starts_with(prefix);
    });
    for (const std::string& peer : peers)
        plan.outputs.push_back({"PACS", peer});
    std::error_code missing;
    for (const auto& run : std::filesystem::directory_iterator(project.folder() / "training", missing))
        plan.trainingRunCount += exists(run.path() / "data", missing) ? 1 : 0;
}

} // namespace

std::string ErasurePlan::formatText() const {
    constexpr std::size_t maxListedCount = 12;
    std::vector<std::string> lines;
    if (patient)
        lines.push_back(message("Patient: %1", patient->formatText()));
    lines.push_back(message("Radiographs, with their teeth, findings and signed reports: %1", radiographs.size()));
    for (const RadiographRecord& record : radiographs | std::views::take(maxListedCount)) {
        std::vector<std::string> parts{record.name, record.date, record.getIdentity().formatText()};
        std::erase(parts, std::string());
        lines.push_back("    " + joined(parts));
    }
    if (!reports.empty())
        lines.push_back(message("Imported written reports: %1", reports.size()));
    if (studyCaseCount > 0)
        lines.push_back(message("Study cases with their answers, each logged as a gap: %1", studyCaseCount));
    if (!inboxFiles.empty())
        lines.push_back(message("Received files that were not imported: %1", inboxFiles.size()));
    if (!reassignedRadiographs.empty())
        lines.push_back(message("Former DICOM headers of reassigned radiographs: %1", reassignedRadiographs.size()));
    if (trainingRunCount > 0)
        lines.push_back(message("Training runs that lose their data and cannot be resumed: %1", trainingRunCount));
    return joined(lines, "\n");
}

ErasurePlan planPatientErasure(Project& project, const std::string& patientId,
                               const std::optional<std::string>& issuer) {
    const CaseStore cases(project);
    ErasurePlan plan{.radiographs = cases.findByPatientId(patientId)};
    std::set<std::string> issuers;
    for (const RadiographRecord& record : plan.radiographs)
        issuers.insert('"' + record.issuer + '"');
    if (!issuer && issuers.size() > 1)
        throw Error("the id %1 belongs to several patients; choose one of the issuers %2", patientId,
                    joined({issuers.begin(), issuers.end()}));
    std::erase_if(plan.radiographs, [&](const RadiographRecord& record) { return issuer && record.issuer != issuer; });

    std::vector<PatientIdentity> identities =
        plan.radiographs | std::views::transform(&RadiographRecord::getIdentity) | std::ranges::to<std::vector>();
    const auto claimFile = [&](const Path& file) {
        const std::optional<PatientIdentity> identity = readFileIdentity(file);
        const std::optional<std::string> expectedIssuer = identities.empty() ? issuer : identities.front().issuer;
        if (!identity || identity->id != patientId || patientId.empty() ||
            identity->issuer != expectedIssuer.value_or(identity->issuer))
            return false;
        identities.push_back(*identity);
        return true;
    };
    for (auto row =
             project.database().query("SELECT id FROM radiographs WHERE source_patient = ?1 AND ?1 != ''", patientId);
         row.next();)
        if (RadiographRecord record = cases.radiograph(row.integer(0));
            (record.patient != patientId || (issuer && record.issuer != issuer)) && claimFile(record.file))
            plan.reassignedRadiographs.push_back(std::move(record));
    if (const Path inbox = project.folder() / "inbox"; exists(inbox))
        plan.inboxFiles = filesUnder(inbox, claimFile);
    if (identities.empty())
        throw Error("the project has no patient with the id %1", patientId);
    plan.patient = identities.front();

    addDependants(project, plan);
    const PatientTraces traces(identities);
    for (auto row = project.database().query("SELECT id, name || ' ' || text FROM reports WHERE radiograph IS NULL");
         row.next();)
        if (traces.occurIn(row.text(1)))
            plan.reports.push_back(row.integer(0));
    return plan;
}

ErasurePlan planRadiographRemoval(Project& project, const std::vector<Id>& radiographs) {
    ErasurePlan plan;
    for (const Id id : std::set(radiographs.begin(), radiographs.end()))
        plan.radiographs.push_back(CaseStore(project).radiograph(id));
    addDependants(project, plan);
    return plan;
}

} // namespace pantomo
