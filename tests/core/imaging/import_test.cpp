#include "core/imaging/pixel_digest.h"
#include "core/imaging/png_file.h"
#include "core/imaging/reorient.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/storage/deidentification.h"
#include "core/project/storage/stored_format.h"
#include "tests/support/dicom/dicom_fixture.h"

using namespace pantomo;
using test::createNoise;
using test::writeDicom;

class ImportTest : public QObject {
    Q_OBJECT

private slots:
    void samePixelsUnderAnotherPatientConflict() {
        const test::Scratch scratch;
        Project project = Project::openOrCreate(scratch / "project");
        const Id id = importRadiograph(project, writeDicom(scratch / "first.dcm", createNoise(1))).id;
        QVERIFY(importRadiograph(
                    project, writeDicom(scratch / "upper.dcm", createNoise(1), {{DCM_PatientName, "EXAMPLE^ALPHA^J"}}))
                    .duplicate);
        const Path corrected = writeDicom(scratch / "corrected.dcm", createNoise(1),
                                          {{DCM_PatientName, "Sample^Beta"}, {DCM_PatientID, "EX-2002"}});
        const QString refusal = test::errorOf([&] { importRadiograph(project, corrected); });
        for (const char* part : {"corrected.dcm", "EX-2001", "EX-2002"})
            PANTOMO_VERIFY_CONTAINS(refusal, part);
        QVERIFY(importRadiographs(project, {corrected}, noProgress, {}).has(ImportSummary::Outcome::Failed));
        QCOMPARE(CaseStore(project).radiograph(id).patient, "EX-2001");

        importRadiographs(project, {corrected}, noProgress,
                          {.onConflict = [](const PatientConflict&) { return true; }});
        const RadiographRecord record = CaseStore(project).radiograph(id);
        QCOMPARE(record.patient, "EX-2002");
        QVERIFY(!readFile(record.file, mebibyte).contains("EX-2001"));
    }

    void summaryCountsEveryFile() {
        const test::Scratch scratch;
        Project project = Project::openOrCreate(scratch / "project");
        std::vector<Path> files;
        files.reserve(73);
        for (int index = 0; index < 70; ++index)
            files.push_back(writeDicom(scratch / std::to_string(index), createNoise(index % 66)));
        files.push_back(writeDicom(scratch / "ct", createNoise(100), {{DCM_Modality, "CT"}}));
        files.push_back(scratch / "missing");
        files.push_back(writeDicom(scratch / "mirrored", createNoise(101), {{DCM_PatientOrientation, "R\\F"}}));
        const ImportSummary summary = importRadiographs(project, files, noProgress, {});
        using enum ImportSummary::Outcome;
        for (const auto& [outcome, count] : {std::pair(Imported, 67U), {Skipped, 4U}, {Failed, 2U}, {Warning, 1U}})
            QCOMPARE(summary.getCount(ImportSummary::Unit::Radiograph, outcome), count);
        QCOMPARE(std::ranges::distance(std::filesystem::directory_iterator(project.folder() / "images")), 67);
        QVERIFY(CaseStore(project).radiographs().back().mirrored);
    }

    void patientIsAnIdWithItsIssuer() {
        const RadiographRecord north{.id = 1, .patient = "1001", .patientName = "ALVES MARIA J", .issuer = "NORTH"};
        const RadiographRecord south{.id = 2, .patient = "1001", .patientName = "Alves Maria", .issuer = "SOUTH"};
        QVERIFY(north.getPatientKey() != south.getPatientKey() && !isSamePatient(north, south));
        QVERIFY(RadiographRecord{.id = 3}.getPatientKey() != RadiographRecord{.id = 4}.getPatientKey());
        QVERIFY(isSamePatient(north.getIdentity(), {"1001", "NORTH", "Álves, Maria José"}));
        QVERIFY(!isSamePatient(north.getIdentity(), {"1001", "NORTH", "Alves Mario"}));
        QVERIFY(!isSamePatient(north.getIdentity(), {"1001"}));
        QVERIFY(isSamePatient(PatientIdentity{"7", "", "Alves", "1980-01-02"}, {"7", "", "Silva", "1980-01-02"}));
        QVERIFY(!isSamePatient(PatientIdentity{"7", "", "Alves", "1980-01-02"}, {"7", "", "Alves", "1981-01-02"}));
    }

    void burnedInTextIsWithheldUntilChecked() {
        const test::Scratch scratch;
        Project project = Project::openOrCreate(scratch / "project");
        writePng(scratch / "a.png", createNoise(1));
        importRadiograph(project, scratch / "a.png");
        const Id id =
            importRadiograph(project, writeDicom(scratch / "a.dcm", createNoise(1), {{DCM_BurnedInAnnotation, "YES"}}))
                .id;
        CaseStore cases(project);
        RadiographRecord record = cases.radiograph(id);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { loadDeidentifiedRadiograph(record); }), "withheld");
        record.burnedInText = BurnedInText::Checked;
        record.maskedAreas = {{10, 10, 30, 5}};
        cases.updateImage(record);
        cv::Mat expected = createNoise(1);
        expected(cv::Rect(10, 10, 30, 5)) = 1;
        QVERIFY(test::arePixelsEqual(loadDeidentifiedRadiograph(cases.radiograph(id)).pixels, expected));
    }

    void format1RecordsGainDetailsAndKeepTheirOrientation() {
        const test::Scratch scratch;
        create_directories(scratch / "project/images");
        const Path source = writeDicom(
            scratch / "project/images/old", createNoise(1),
            {{DCM_PatientOrientation, "R\\F"}, {DCM_IssuerOfPatientID, "NORTH"}, {DCM_BurnedInAnnotation, "YES"}});
        {
            Database database(scratch / "project/project.sqlite", Database::Open::OrCreate);
            StoredFormat{projectFormat().applicationId, projectFormat().firstSchema}.create(database);
            database.run("INSERT INTO radiographs (digest, name, file, width, height, patient, patient_name) "
                         "VALUES (?, 'a.dcm', 'images/old', 96, 48, 'EX-2001', ?)",
                         pixelDigest(createNoise(1)), "Jo\xE3o");
        }
        Project project = Project::open(scratch / "project");
        const RadiographRecord record = CaseStore(project).radiograph(1);
        QCOMPARE(record.issuer, "NORTH");
        QCOMPARE(record.patientName, "João");
        QVERIFY(record.mirrored && record.isWithheld() && holdsPixels(record.file, record.digest));
        QVERIFY(test::arePixelsEqual(loadRadiograph(record.file).pixels, createNoise(1)));
        QCOMPARE(CaseStore(project).findByDigest(pixelDigest(loadRadiograph(source).pixels)), record.id);
    }
};

PANTOMO_TEST(ImportTest)
#include "import_test.moc"
