#include "core/project/storage/case_store.h"

#include "core/base/message.h"
#include "core/imaging/reorient.h"
#include "core/project/storage/case_worklist.h"

#include <format>
#include <sstream>

namespace pantomo {
namespace {

const std::string selectRecords =
    "SELECT id, digest, name, file, width, height, patient, split, patient_name, date, age, issuer, birth_date, sex, "
    "accession_number, referrer, indication, dicom_name, mirrored, burned_in_text, masked_areas, source_patient "
    "FROM radiographs ";

std::string formatMaskedAreas(const std::vector<Box>& areas) {
    std::string text;
    for (const Box& area : areas)
        text += std::format("{} {} {} {}\n", area.x, area.y, area.width, area.height);
    return text;
}

std::vector<Box> parseMaskedAreas(const std::string& text) {
    std::vector<Box> areas;
    if (text.empty())
        return areas;
    std::istringstream stream(text);
    for (Box area; stream >> area.x >> area.y >> area.width >> area.height;)
        areas.push_back(area);
    return areas;
}

/// The fields of `record` in the order of the fields of Exposure.
template <class Record>
auto tieExposureFields(Record& record) {
    return std::tie(record.patient, record.patientName, record.date, record.age, record.issuer, record.birthDate,
                    record.sex, record.accessionNumber, record.referrer, record.indication, record.dicomName);
}

} // namespace

Exposure RadiographRecord::getExposure() const {
    return std::apply([](const auto&... fields) { return Exposure{fields...}; }, tieExposureFields(*this));
}

void RadiographRecord::setExposure(const Exposure& exposure) {
    tieExposureFields(*this) = std::tie(exposure.patientId, exposure.patientName, exposure.date, exposure.age,
                                        exposure.issuer, exposure.birthDate, exposure.sex, exposure.accessionNumber,
                                        exposure.referrer, exposure.indication, exposure.dicomName);
}

Id CaseStore::addRadiograph(const RadiographRecord& record) {
    Transaction transaction(project_.database());
    RadiographRecord added = record;
    // The id of a removed radiograph is never reused, since running jobs and caches may still hold it.
    added.id = project_.database().insert(
        "INSERT INTO radiographs (id, digest, name, file, width, height, mirrored, burned_in_text, source_patient) "
        "VALUES (1 + max(ifnull((SELECT max(id) FROM radiographs), 0), ifnull((SELECT CAST(value AS INTEGER) "
        "FROM settings WHERE key = 'last_removed_radiograph'), 0)), ?, ?, ?, ?, ?, ?, ?, ?)",
        record.digest, record.name, record.file.lexically_relative(project_.folder()).generic_string(), record.width,
        record.height, record.mirrored, record.burnedInText, record.sourcePatient);
    updateDetails(added);
    transaction.commit();
    return added.id;
}

void CaseStore::updateDetails(const RadiographRecord& record) {
    Transaction transaction(project_.database());
    project_.database().run("UPDATE radiographs SET patient = ?, split = ?, patient_name = ?, date = ?, age = ?, "
                            "issuer = ?, birth_date = ?, sex = ?, accession_number = ?, referrer = ?, indication = ?, "
                            "dicom_name = ? WHERE id = ?",
                            record.patient, record.split, record.patientName, record.date, record.age, record.issuer,
                            record.birthDate, record.sex, record.accessionNumber, record.referrer, record.indication,
                            record.dicomName, record.id);
    WorklistStore(project_).refresh(record.id);
    transaction.commit();
}

void CaseStore::updateImage(const RadiographRecord& record) {
    project_.database().run("UPDATE radiographs SET name = ?, file = ?, width = ?, height = ?, mirrored = ?, "
                            "burned_in_text = ?, masked_areas = ?, source_patient = ? WHERE id = ?",
                            record.name, record.file.lexically_relative(project_.folder()).generic_string(),
                            record.width, record.height, record.mirrored, record.burnedInText,
                            formatMaskedAreas(record.maskedAreas), record.sourcePatient, record.id);
}

std::vector<RadiographRecord> CaseStore::findByPatientId(std::string_view patientId) const {
    return readRecords(
        project_.database().query(selectRecords + "WHERE patient = ?1 AND ?1 != '' ORDER BY id", patientId));
}

std::optional<Id> CaseStore::findByDigest(std::string_view digest) const {
    return project_.database().integer("SELECT id FROM radiographs WHERE digest = ?", digest);
}

std::vector<RadiographRecord> CaseStore::readRecords(Statement rows) const {
    std::vector<RadiographRecord> records;
    while (rows.next())
        records.push_back({rows.integer(0),
                           rows.text(1),
                           rows.text(2),
                           project_.folder() / toPath(rows.text(3)),
                           rows.smallInteger(4),
                           rows.smallInteger(5),
                           rows.text(6),
                           rows.text(7),
                           rows.text(8),
                           rows.text(9),
                           rows.isNull(10) ? std::nullopt : std::optional(rows.smallInteger(10)),
                           rows.text(11),
                           rows.text(12),
                           rows.text(13),
                           rows.text(14),
                           rows.text(15),
                           rows.text(16),
                           rows.text(17),
                           rows.integer(18) != 0,
                           static_cast<BurnedInText>(rows.integer(19)),
                           parseMaskedAreas(rows.text(20)),
                           getPathOrientation(toPath(rows.text(3))),
                           rows.text(21)});
    return records;
}

std::vector<RadiographRecord> CaseStore::findByName(std::string_view name, std::string_view digestStart) const {
    return readRecords(project_.database().query(
        selectRecords + "WHERE name = ?1 OR (?2 != '' AND digest >= ?2 AND digest < ?2 || 'g')", name, digestStart));
}

RadiographRecord CaseStore::radiograph(Id id) const {
    const auto records = readRecords(project_.database().query(selectRecords + "WHERE id = ?", id));
    if (records.empty())
        throw Error("the project has no radiograph %1", id);
    return records.front();
}

std::vector<RadiographRecord> CaseStore::radiographs() const {
    return readRecords(project_.database().query(selectRecords + "ORDER BY id"));
}

std::vector<RadiographRecord> CaseStore::earlierRadiographs(const RadiographRecord& record) const {
    if (record.patient.empty())
        return {};
    std::vector<RadiographRecord> records = readRecords(project_.database().query(
        selectRecords + "WHERE patient = ?1 AND iif(date = '' OR ?2 IN ('', date), id < ?3, date < ?2) "
                        "ORDER BY date DESC, id DESC",
        record.patient, record.date, record.id));
    std::erase_if(records, [&](const RadiographRecord& other) { return !isSamePatient(record, other); });
    return records;
}

std::vector<Id> CaseStore::unanalysed() const {
    std::vector<Id> ids;
    for (auto row = project_.database().query("SELECT id FROM radiographs WHERE id NOT IN "
                                              "(SELECT radiograph FROM layers WHERE kind = 'model') ORDER BY id");
         row.next();)
        ids.push_back(row.integer(0));
    return ids;
}

} // namespace pantomo
