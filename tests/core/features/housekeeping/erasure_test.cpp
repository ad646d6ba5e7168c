#include "core/features/housekeeping/corrections.h"
#include "core/features/housekeeping/erasure.h"
#include "core/features/maintenance/project_check.h"
#include "core/features/review/case_document.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/storage/stored_format.h"
#include "tests/support/dicom/dicom_fixture.h"
#include "tests/support/project/used_project.h"

#include <QProcess>

using namespace pantomo;

class ErasureTest : public QObject {
    Q_OBJECT

    static Id importPatient(test::SampleProject& sample, const char* name, int seed, const test::DicomTags& tags) {
        const Id id = importRadiograph(sample.project, test::writeDicom(sample.scratch / name,
                                                                        test::createNoise(seed, {900, 400}), tags))
                          .id;
        sample.cases.saveAnalysis(id, test::sampleAnalysis());
        return id;
    }
    static QStringList findFilesWith(const Path& directory, std::string_view needle) {
        // Another process reads them, since closing a database file would drop this one's locks on it.
        QProcess search;
        search.start("grep", {"-rliaF", toQt(needle), pathToQt(directory)});
        search.waitForFinished();
        return QString::fromUtf8(search.readAllStandardOutput()).split('\n', Qt::SkipEmptyParts);
    }

    const test::DicomTags canary_ = {{DCM_PatientName, "CANARY^Alpha"}, {DCM_PatientID, "CANARY-1"}};

private slots:
    void erasureLeavesNoByte() {
        test::UsedProject used;
        const Path directory = used.project.folder();
        const Id id = importPatient(used, "CANARY.dcm", 1, canary_);
        const std::string digest = used.cases.radiograph(id).digest;
        CaseDocument document(used.project, id, "Ana");
        document.setField("Note", field::notes, "CANARY has a cyst");
        document.signOff();
        const Id reassigned = importPatient(used, "CANARY Alpha 2.dcm", 2, canary_);
        CaseDocument(used.project, reassigned, "Ana").signOff();
        reassignRadiograph(used.project, reassigned, {"OTHER-1", "", "Sample^Beta"});
        used.project.database().run("INSERT INTO reports (name, text, radiograph) VALUES ('a', 'CANARY: caries', ?), "
                                    "('b', 'Patient: Alpha Canary', NULL)",
                                    id);
        used.project.database().run("UPDATE study_cases SET radiograph = ?, source = 'CANARY.dcm' "
                                    "WHERE id = (SELECT min(id) FROM study_cases)",
                                    id);
        snapshotDatabase(directory / Project::databaseName, backupBefore(directory / Project::databaseName, 1));
        for (const char* name : {"cache/features/a", "training/run-1/data/crops", "replies.sqlite", "images/orphan"}) {
            create_directories((directory / name).parent_path());
            writeFile(directory / name, "CANARY");
        }
        create_directories(directory / "inbox/rejected");
        test::writeDicom(directory / "inbox/rejected/a.dcm", test::createNoise(3), canary_);
        recordOutput(used.project, "backup", used.scratch / "CANARY-1.pantomo-backup");
        QVERIFY(findFilesWith(directory, "CANARY").size() >= 8);

        const QStringList command = {"remove", pathToQt(directory), "--patient", "CANARY-1"};
        QCOMPARE(test::runCli(command).status, 1);
        QCOMPARE(used.cases.radiographs().size(), 4U);
        const test::Outcome outcome = test::runCli(command + QStringList{"--yes"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        PANTOMO_VERIFY_CONTAINS(outcome.output, "CANARY-1.pantomo-backup");
        QCOMPARE(findFilesWith(directory, "CANARY"), QStringList());
        QCOMPARE(findFilesWith(directory, digest), QStringList());
        QCOMPARE(used.cases.radiographs().size(), 3U);
        QCOMPARE(used.cases.radiograph(reassigned).patient, "OTHER-1");
        QCOMPARE(used.project.database().integer("SELECT count(*) FROM study_cases"), 3);
        QCOMPARE(used.project.database().integer("SELECT count(*) FROM study_log WHERE event LIKE '%case_erased%'"), 1);
        QCOMPARE(used.project.database().integer("SELECT count(*) FROM reports"), 1);
        QCOMPARE(checkProject(used.project, noProgress).problems, std::vector<std::string>());
        QCOMPARE(test::runCli(command + QStringList{"--yes"}).status, 1);
    }

    void anIdUnderTwoIssuersNeedsTheIssuer() {
        test::SampleProject sample(0);
        importPatient(sample, "north.dcm", 1, {{DCM_IssuerOfPatientID, "NORTH"}});
        const Id south = importPatient(sample, "south.dcm", 2, {{DCM_IssuerOfPatientID, "SOUTH"}});
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { planPatientErasure(sample.project, "EX-2001"); }),
                                R"("NORTH", "SOUTH")");
        QVERIFY(!test::errorOf([&] { planPatientErasure(sample.project, ""); }).isEmpty());
        executeErasure(sample.project, planPatientErasure(sample.project, "EX-2001", "NORTH"));
        QCOMPARE(sample.cases.radiographs().size(), 1U);
        QVERIFY(exists(sample.cases.radiograph(south).file));
    }

    void aRemovedIdIsNotReused() {
        test::SampleProject sample(2);
        executeErasure(sample.project, planRadiographRemoval(sample.project, {2}));
        QCOMPARE(test::namesIn(sample.project.folder() / "images").size(), 1);
        QCOMPARE(importRadiograph(sample.project, sample.scratch / "case2.png").id, 3);
    }
};

PANTOMO_TEST(ErasureTest)
#include "erasure_test.moc"
