#include "core/features/housekeeping/corrections.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/imaging/dicom/read/dicom_header.h"
#include "core/project/storage/study_masking.h"

#include <QDate>

namespace pantomo {

void reassignRadiograph(Project& project, Id radiograph, const PatientIdentity& patient, const std::string& sex) {
    if (patient.id.empty())
        throw Error("a patient id is required");
    const QDate birthDate = QDate::fromString(toQt(patient.birthDate), "yyyy-MM-dd");
    if (!patient.birthDate.empty() && !birthDate.isValid())
        throw Error("Write the date as YYYY-MM-DD.");
    Transaction transaction(project.database());
    CaseStore cases(project);
    RadiographRecord record = cases.radiograph(radiograph);
    Exposure exposure{.patientId = patient.id,
                      .patientName = dicom::formatPersonName(patient.name),
                      .date = record.date,
                      .issuer = patient.issuer,
                      .birthDate = patient.birthDate,
                      .sex = sex,
                      .dicomName = patient.name.contains('^') ? patient.name : ""};
    std::vector<RadiographRecord> others = cases.findByPatientId(patient.id);
    std::erase_if(others, [&](const RadiographRecord& other) {
        return other.id == radiograph || (!patient.issuer.empty() && other.issuer != patient.issuer);
    });
    for (const RadiographRecord& other : others) {
        if (areContradictory(other.getIdentity(), exposure.getIdentity()))
            throw Error("the project has this id for %1; check the id, or give the issuer",
                        other.getIdentity().formatText());
        for (const auto field :
             {&Exposure::patientName, &Exposure::issuer, &Exposure::birthDate, &Exposure::sex, &Exposure::dicomName})
            if ((exposure.*field).empty())
                exposure.*field = other.getExposure().*field;
    }
    // The stated age and the order are kept only if this corrects details of the same patient.
    if (record.patient.empty() || record.patient == patient.id) {
        exposure.age = record.age;
        exposure.accessionNumber = record.accessionNumber;
        exposure.referrer = record.referrer;
        exposure.indication = record.indication;
    }
    const auto toNumber = [](const std::string& date) { return toQt(date).remove('-').toInt(); };
    if (!exposure.birthDate.empty() && exposure.date >= exposure.birthDate)
        exposure.age = (toNumber(exposure.date) - toNumber(exposure.birthDate)) / 1'00'00;
    record.setExposure(exposure);
    cases.updateDetails(record);
    transaction.commit();
}

void releaseRadiograph(Project& project, Id radiograph, const std::vector<Box>& maskedAreas) {
    Transaction transaction(project.database());
    CaseStore cases(project);
    RadiographRecord record = cases.radiograph(radiograph);
    record.maskedAreas.clear();
    for (const Box& area : maskedAreas) {
        const bool isInRange = std::max({area.x, area.y, area.width, area.height}) <= 2 * longestImageSide &&
                               std::min({area.x, area.y, area.width, area.height}) >= 0;
        const Box inside = isInRange ? intersection(area, {0, 0, record.width, record.height}) : Box();
        if (inside.empty())
            throw Error("the area %1,%2,%3,%4 lies outside the image of %5 x %6 pixels", area.x, area.y, area.width,
                        area.height, record.width, record.height);
        record.maskedAreas.push_back(inside);
    }
    record.burnedInText = BurnedInText::Checked;
    cases.updateImage(record);
    maskStudyImages(project, record);
    transaction.commit();
}

} // namespace pantomo
