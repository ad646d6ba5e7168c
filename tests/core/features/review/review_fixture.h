#pragma once

#include "core/features/review/case_report.h"
#include "core/project/storage/case_worklist.h"
#include "tests/support/project/sample_case.h"

namespace pantomo::test {

using Lines = std::vector<std::string>;

inline void judge(CaseDocument& document, const Finding& finding, Verdict verdict = Verdict::Present) {
    document.edit("judge", [&](Review& review) { review.verdicts[finding] = verdict; });
}

inline void setPatient(SampleProject& sample, Id radiograph, const std::string& id, const std::string& name,
                       const std::string& date = {}) {
    RadiographRecord record = sample.cases.radiograph(radiograph);
    record.patient = id;
    record.patientName = name;
    record.date = date;
    record.birthDate = "1980-02-03";
    sample.cases.updateDetails(record);
}

/// A SampleProject whose radiographs have a patient, so that their reports can be signed.
struct PatientProject : SampleProject {
    explicit PatientProject(int count = 1) : SampleProject(count) {
        for (Id id = 1; id <= count; ++id)
            setPatient(*this, id, "P7", "Alves Maria", std::to_string(2020 + id) + "-05-01");
    }

    /// The report as an export by `reader` words it.
    CaseReport buildReport(const std::string& reader = {}, Id radiograph = 1) {
        return buildCaseReport(project, CaseDocument(project, radiograph, reader, CaseDocument::Mode::Export),
                               Notation::Fdi);
    }
    CaseStatus getStatus() { return WorklistStore(project).rows().front().status; }
};

} // namespace pantomo::test
