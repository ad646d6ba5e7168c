#include "core/base/message.h"
#include "core/base/text/text_decoding.h"
#include "core/imaging/dicom/read/dicom_reader.h"
#include "core/imaging/image_header.h"
#include "core/imaging/pixel_digest.h"
#include "core/imaging/reorient.h"
#include "core/project/storage/migrations/v2.h"

#include <fstream>

namespace pantomo::v2 {
namespace {

// source_patient is the patient id in the header of the stored file, which a reassignment does not change.
// masked_areas holds "x y width height" for each area. A queued object is cancelled when its identity becomes stale.
constexpr const char* imagingSchema = R"(
ALTER TABLE radiographs ADD COLUMN issuer TEXT NOT NULL DEFAULT '';
ALTER TABLE radiographs ADD COLUMN birth_date TEXT NOT NULL DEFAULT '';
ALTER TABLE radiographs ADD COLUMN sex TEXT NOT NULL DEFAULT '';
ALTER TABLE radiographs ADD COLUMN accession_number TEXT NOT NULL DEFAULT '';
ALTER TABLE radiographs ADD COLUMN referrer TEXT NOT NULL DEFAULT '';
ALTER TABLE radiographs ADD COLUMN indication TEXT NOT NULL DEFAULT '';
ALTER TABLE radiographs ADD COLUMN dicom_name TEXT NOT NULL DEFAULT '';
ALTER TABLE radiographs ADD COLUMN mirrored INTEGER NOT NULL DEFAULT 0;
ALTER TABLE radiographs ADD COLUMN burned_in_text INTEGER NOT NULL DEFAULT 0;
ALTER TABLE radiographs ADD COLUMN masked_areas TEXT NOT NULL DEFAULT '';
ALTER TABLE radiographs ADD COLUMN source_patient TEXT NOT NULL DEFAULT '';

CREATE TABLE output_log (
    kind TEXT NOT NULL,
    location TEXT NOT NULL,
    last_radiograph INTEGER NOT NULL,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    PRIMARY KEY (kind, location)
) STRICT;

CREATE TABLE pacs_queue (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    radiograph INTEGER NOT NULL REFERENCES radiographs ON DELETE CASCADE,
    peer TEXT NOT NULL,
    kind TEXT NOT NULL,
    instance_uid TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'sent', 'cancelled')),
    attempt_count INTEGER NOT NULL DEFAULT 0,
    next_attempt INTEGER NOT NULL DEFAULT 0,
    last_error TEXT NOT NULL DEFAULT '',
    UNIQUE (peer, instance_uid)
) STRICT;
CREATE INDEX pacs_queue_by_radiograph ON pacs_queue (radiograph);

CREATE TABLE pacs_payloads (
    entry INTEGER PRIMARY KEY REFERENCES pacs_queue ON DELETE CASCADE,
    content BLOB NOT NULL
) STRICT;

CREATE TRIGGER release_pacs_payload AFTER UPDATE OF state ON pacs_queue WHEN new.state != 'queued' BEGIN
    DELETE FROM pacs_payloads WHERE entry = new.id;
END;

CREATE TRIGGER cancel_stale_pacs_entries AFTER UPDATE ON radiographs
WHEN (old.patient, old.issuer, old.patient_name, old.birth_date, old.sex, old.file) !=
     (new.patient, new.issuer, new.patient_name, new.birth_date, new.sex, new.file) BEGIN
    UPDATE pacs_queue SET state = 'cancelled' WHERE radiograph = new.id AND state = 'queued';
END;

CREATE TABLE watched_files (fingerprint TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
)";

void updateStoredDigest(Database& database, Id id, const Path& file) {
    database.run("UPDATE OR IGNORE radiographs SET digest = ? WHERE id = ?", pixelDigest(loadRadiograph(file).pixels),
                 id);
}

void upgradeDicomRecord(Database& database, Id id, const Path& directory, const Path& relativeFile) {
    const Path file = directory / relativeFile;
    const DicomSummary summary = summariseDicom(file);
    const Radiograph& header = summary.header;
    const Exposure& exposure = header.exposure;
    database.run("UPDATE radiographs SET mirrored = ?, burned_in_text = ?, source_patient = ? WHERE id = ?",
                 header.mirrored, header.hasBurnedInText, exposure.patientId, id);
    // A patient that a user has corrected keeps none of the file's details.
    database.run("UPDATE radiographs SET issuer = ?, birth_date = ?, sex = ?, accession_number = ?, referrer = ?, "
                 "indication = ?, dicom_name = ? WHERE id = ? AND patient = ?",
                 exposure.issuer, exposure.birthDate, exposure.sex, exposure.accessionNumber, exposure.referrer,
                 exposure.indication, exposure.dicomName, id, exposure.patientId);
    if (auto row = database.query("SELECT patient_name FROM radiographs WHERE id = ?", id);
        row.next() && decodeName(row.text(0)) != row.text(0))
        database.run("UPDATE radiographs SET patient_name = ? WHERE id = ?", decodeName(row.text(0)), id);
    if (!header.orientation.isIdentity()) {
        // Format 1 ignored Patient Orientation. The image keeps the orientation in which its teeth were outlined.
        const Path pinned = getPathWithOrientation(relativeFile, header.orientation.getInverse());
        std::error_code error;
        if (create_hard_link(file, directory / pinned, error); error)
            writeFile(directory / pinned, readFile(file, largestImageFile));
        database.run("UPDATE radiographs SET file = ? WHERE id = ?", pinned.generic_string(), id);
    }
    if (summary.declaresPadding || !header.orientation.isIdentity())
        updateStoredDigest(database, id, file);
}

void upgradeImageRecord(Database& database, Id id, const Path& directory, const Path& relativeFile) {
    const Path file = directory / relativeFile;
    std::string prefix(std::size_t{64} << 10, '\0');
    std::ifstream(file, std::ios::binary).read(prefix.data(), std::ssize(prefix));
    const auto format = imageFormatOf(prefix);
    if (format == ImageFormat::Dicom)
        return upgradeDicomRecord(database, id, directory, relativeFile);
    if (!format || (format != ImageFormat::Tiff && !prefix.contains("Exif") && !prefix.contains("eXIf")))
        return;
    const ImageHeader header = readImageHeader(readFile(file, largestImageFile), *format);
    database.run("UPDATE radiographs SET mirrored = ? WHERE id = ?", header.orientation.isReflection(), id);
    if (header.isPlanar)
        updateStoredDigest(database, id, file);
}

} // namespace

void migrateImaging(Database& database) {
    database.script(imagingSchema);
    std::vector<std::pair<Id, Path>> images;
    for (auto row = database.query("SELECT id, file FROM radiographs"); row.next();)
        images.emplace_back(row.integer(0), toPath(row.text(1)));
    auto location = database.query("SELECT file FROM pragma_database_list WHERE name = 'main'");
    const Path directory = location.next() ? toPath(location.text(0)).parent_path() : Path();
    for (const auto& [id, relativeFile] : images) {
        try {
            upgradeImageRecord(database, id, directory, relativeFile);
        } catch (const Error&) {
            if (!database.inTransaction())
                throw; // SQLite has rolled back; a missing or damaged image is left to the project check
        }
    }
}

} // namespace pantomo::v2
