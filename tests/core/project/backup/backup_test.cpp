#include "core/base/zip/zip_file.h"
#include "core/features/maintenance/project_check.h"
#include "core/project/backup/backup.h"
#include "core/project/backup/project_copy.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/storage/local_disk.h"
#include "tests/support/project/used_project.h"

using namespace pantomo;
using namespace pantomo::test;

namespace {

void cancelSoon(std::size_t /*done*/, std::size_t total) {
    if (total != 1)
        throw Cancelled();
}

void overwrite(const Path& file, std::size_t place, const std::string& bytes) {
    writeFile(file, readFile(file, 16 * mebibyte).replace(place, bytes.size(), bytes));
}

} // namespace

class BackupTest : public QObject {
    Q_OBJECT

    UsedProject used_;
    const Path backup_ = used_.scratch / "歯.pantomo-backup";

    QString refusalToRestore(const Path& file) {
        const Scratch place;
        const QString refusal = errorOf([&] { restoreProject(file, place / "restored"); });
        return namesIn(place / "").isEmpty() ? refusal : "something was left behind";
    }

private slots:
    void initTestCase() {
        for (const char* folder : {"models", "training", "lexicon"}) {
            create_directory(used_.project.folder() / folder);
            writeFile(used_.project.folder() / folder / "ç.txt", folder);
        }
        backUpProject(used_.project, backup_, noProgress, failTest);
    }

    void aRestoredProjectHoldsEverythingButTrainingRuns() {
        const Scratch elsewhere;
        restoreProject(backup_, elsewhere / "nova clínica/p/");
        QCOMPARE(namesIn(elsewhere / "nova clínica/p"), QStringList({"images", "lexicon", "models", "project.sqlite"}));
        QCOMPARE(readFile(elsewhere / "nova clínica/p/models/ç.txt", mebibyte), "models");
        Project project = Project::open(elsewhere / "nova clínica/p");
        QCOMPARE(contentsOf(project), contentsOf(used_.project));
        QCOMPARE(project.database().integer("SELECT journal_mode = 'wal' FROM pragma_journal_mode"), 1);
        QVERIFY(checkProject(project).problems.empty());
    }

    void aCopiedFolderNeedsNothingFromItsOldPlace() {
        const Scratch elsewhere;
        Path copy;
        {
            const UsedProject gone;
            copy = copyProject(gone.project.folder(), elsewhere / ""); // with its log, as after a crash
        }
        Project project = Project::open(copy);
        verifyWork(project);
        QVERIFY(checkProject(project).problems.empty());
    }

    void aBackupHoldsOnlyWhatIsCommitted() {
        const Scratch place;
        Project writer = Project::open(used_.project.folder());
        const Transaction unfinished(writer.database());
        writer.setSetting("unfinished", "1");
        backUpProject(used_.project, place / "b", noProgress, failTest);
        restoreProject(place / "b", place / "p");
        QCOMPARE(contentsOf(Project::open(place / "p")), contentsOf(used_.project));
    }

    void nothingIsReplacedButAnEarlierBackup() {
        const auto refusal = [&](const Path& file) {
            return errorOf([&] { backUpProject(used_.project, file, noProgress, failTest); });
        };
        QCOMPARE(refusal(backup_), "");
        PANTOMO_VERIFY_CONTAINS(refusal(used_.scratch / "case1.png"), "not an earlier output");
        PANTOMO_VERIFY_CONTAINS(refusal(used_.project.folder() / "models/b"), "inside the project");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { restoreProject(backup_, used_.project.folder()); }), "new or empty");
    }

    void anotherProjectsBackupIsNotReplaced() {
        const Scratch scratch;
        Project other = Project::openOrCreate(scratch / "other");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { backUpProject(other, backup_, noProgress, failTest); }),
                                "another project");
    }

    void cancellingLeavesThingsAsTheyWere() {
        const std::string before = readFile(backup_, 16 * mebibyte);
        const QStringList names = namesIn(used_.scratch / "");
        QVERIFY_THROWS_EXCEPTION(Cancelled, backUpProject(used_.project, backup_, cancelSoon, failTest));
        QVERIFY_THROWS_EXCEPTION(Cancelled, restoreProject(backup_, used_.scratch / "p", cancelSoon));
        QVERIFY(readFile(backup_, 16 * mebibyte) == before);
        QCOMPARE(namesIn(used_.scratch / ""), names);
    }

    void badBackupsAreRefused() {
        const Scratch place;
        const std::string bytes = readFile(backup_, 16 * mebibyte);
        writeFile(place / "cut", bytes.substr(0, bytes.size() / 2));
        PANTOMO_VERIFY_CONTAINS(refusalToRestore(place / "cut"), "not a complete Pantomo backup");
        writeFile(place / "changed", bytes);
        overwrite(place / "changed", bytes.size() / 2, "changed");
        PANTOMO_VERIFY_CONTAINS(refusalToRestore(place / "changed"), "the backup is damaged");
        writeZip(place / "other", {{"notes.txt", place / "cut"}}, noProgress);
        PANTOMO_VERIFY_CONTAINS(refusalToRestore(place / "other"), "holds no project");
        writeZip(place / "escaping", {{"project.sqlite", place / "cut"}, {"a/../../x", place / "cut"}}, noProgress);
        PANTOMO_VERIFY_CONTAINS(refusalToRestore(place / "escaping"), "outside the project");

        Project newer = Project::openOrCreate(place / "newer");
        newer.database().run("PRAGMA user_version = 99");
        backUpProject(newer, place / "future", noProgress, failTest);
        PANTOMO_VERIFY_CONTAINS(refusalToRestore(place / "future"), "newer Pantomo");
    }

    void lostImagesAreNamedAndImportingRepairsThem() {
        UsedProject used;
        remove(used.cases.radiograph(1).file);
        overwrite(used.cases.radiograph(2).file, 200, "damage");
        const QString folder = pathToQt(used.project.folder());
        const Outcome check = runCli({"project", "check", folder});
        QCOMPARE(check.status, 1);
        PANTOMO_VERIFY_CONTAINS(check.errors, "case1.png: its image is missing");
        PANTOMO_VERIFY_CONTAINS(check.errors, "case2.png: its image is damaged");
        const Outcome backup = runCli({"project", "backup", folder, pathToQt(used.scratch / "b")});
        QCOMPARE(backup.status, 1);
        PANTOMO_VERIFY_CONTAINS(backup.errors, "case1.png: its image is missing");
        QCOMPARE(runCli({"project", "restore", pathToQt(used.scratch / "b"), pathToQt(used.scratch / "p")}).status, 0);

        for (const char* name : {"case1.png", "case2.png"}) {
            QVERIFY(importRadiograph(used.project, used.scratch / name).duplicate);
            remove(used.scratch / name); // the project does not need its sources
        }
        PANTOMO_VERIFY_CONTAINS(runCli({"project", "check", folder}).output, "intact. Radiographs: 2. Studies: 1.");
        verifyWork(used.project);
    }

    void theLastGoodCopyOfAnImageIsNotReplaced() {
        UsedProject used;
        const auto backUp = [&] { backUpProject(used.project, used.scratch / "b", noProgress, failTest); };
        backUp();
        const std::string good = readFile(used.scratch / "b", 16 * mebibyte);
        overwrite(used.cases.radiograph(2).file, 200, "damage");
        PANTOMO_VERIFY_CONTAINS(errorOf(backUp), "case2.png is missing or damaged");
        remove(used.cases.radiograph(1).file);
        PANTOMO_VERIFY_CONTAINS(errorOf(backUp), "case1.png is missing or damaged");
        QVERIFY(readFile(used.scratch / "b", 16 * mebibyte) == good);
    }

    void aPrivateProjectStaysPrivateAndADamagedCacheStopsNothing() {
        using std::filesystem::perms;
        UsedProject used;
        permissions(used.project.folder(), perms::owner_all);
        writeFile(used.project.folder() / "replies.sqlite", std::string(5000, 'x'));
        int failures = 0;
        backUpProject(used.project, used.scratch / "b", noProgress, [&](const std::string&) { ++failures; });
        QCOMPARE(failures, 1);
        restoreProject(used.scratch / "b", used.scratch / "p");
        for (const char* name : {"b", "p"})
            QVERIFY((status(used.scratch / name).permissions() & ~perms::owner_all) == perms::none);
    }

    void anEmptyFolderIsFilledAndNotReplaced() {
        const Scratch place;
        const Path before = std::filesystem::current_path();
        current_path(place / "");
        restoreProject(backup_, ".");
        const QStringList names = namesIn(".");
        current_path(before);
        QCOMPARE(names, QStringList({"images", "lexicon", "models", "project.sqlite"}));
    }

    void aDamagedModelIsNamed() {
        UsedProject used;
        create_directory(used.project.folder() / "models");
        writeFile(used.project.folder() / "models/classifier.safetensors", "no model at all");
        PANTOMO_VERIFY_CONTAINS(checkProject(used.project).problems.at(0), "classifier.safetensors");
    }

    void damagedRecordsAreNamed() {
        UsedProject used;
        const auto problems = [&] { return checkProject(used.project).problems; };
        used.project.database().script("UPDATE teeth SET runs = x'' WHERE layer = 2;"
                                       "UPDATE study_responses SET answers = 'x'");
        QCOMPARE(problems().size(), 2U);
        PANTOMO_VERIFY_CONTAINS(problems()[0], "case2.png: its records are damaged");
        PANTOMO_VERIFY_CONTAINS(problems()[1], "Pilot: its records are damaged");
        used.project.database().script("PRAGMA foreign_keys = OFF; DELETE FROM layers WHERE id = 1");
        PANTOMO_VERIFY_CONTAINS(problems().at(0), "refer to missing ones");
    }

    void aDamagedDatabaseIsNeverTakenForANewOne() {
        const Scratch place;
        restoreProject(backup_, place / "p");
        const Path file = place / "p/project.sqlite";
        overwrite(file, file_size(file) - 8192, std::string(8192, 'x'));
        PANTOMO_VERIFY_CONTAINS(runCli({"project", "check", pathToQt(place / "p")}).errors, "Restore a backup");
        resize_file(file, 0);
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { Project::openOrCreate(place / "p"); }), "database is empty");
    }
};

PANTOMO_TEST(BackupTest)
#include "backup_test.moc"
