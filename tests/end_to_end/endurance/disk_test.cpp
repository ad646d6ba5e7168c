#include "core/base/random.h"
#include "core/features/maintenance/project_check.h"
#include "core/features/review/case_document.h"
#include "core/features/study/package.h"
#include "core/project/backup/backup.h"
#include "core/project/import/import_radiograph.h"
#include "tests/support/project/small_disk.h"
#include "tests/support/project/used_project.h"

#include <QRegularExpression>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

using namespace pantomo;
using namespace pantomo::test;

namespace {

bool blamesTheDisk(const QString& error) {
    return error.contains(QRegularExpression("disk is full|No space left|MiB free"));
}

} // namespace

class DiskTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    const Path backup_ = scratch_ / "backup";

private slots:
    void initTestCase() {
        if (!SmallDisk::enter("disk_test"))
            QSKIP("The tests run in a mount namespace of their own, if the system allows one.");
        UsedProject used;
        backUpProject(used.project, backup_, noProgress, failTest);
    }

    void eachWriteIsWholeOrExplained() {
        const SmallDisk disk;
        restoreProject(backup_, disk / "p");
        Project project = Project::open(disk / "p");
        Study study = Study::named(project, "Pilot");
        ProjectReading reading(study, study.readerNamed("Bo").id);
        CaseDocument document(project, 2, "Cy");
        Random random(1);
        int round = 0;
        const std::array<std::function<void()>, 4> writes = {
            [&] {
                cv::Mat1b pixels(100, 300);
                cv::randu(pixels, 0, 255);
                cv::imwrite(toUtf8(scratch_ / "new.png"), pixels);
                importRadiograph(project, scratch_ / "new.png");
            },
            [&] { document.edit("Draw", [&](Review& review) { review.teeth[18] = filled({round, 5, 30, 30}); }); },
            [&] { reading.answer(round % 4, Answers(3, toAnswer(random.chance(0.5))), 1); },
            [&] { CaseStore(project).saveAnalysis(2, sampleAnalysis()); }};
        std::array<int, 4> refused{};
        for (; round < 48; ++round) {
            const QString before = contentsOf(project);
            disk.fillBut(random.below(round % 8 < 4 ? 12'000 : 200'000));
            const QString error = errorOf(writes.at(round % 4));
            QVERIFY2(error.isEmpty() || blamesTheDisk(error), qPrintable(error));
            QCOMPARE(contentsOf(project) == before, !error.isEmpty());
            refused.at(round % 4) += error.isEmpty() ? 0 : 1;
        }
        QVERIFY(std::ranges::min(refused) > 0 && std::ranges::max(refused) < 12);
        disk.makeRoom();
        for (const auto& write : writes)
            write();
        QVERIFY(ReviewStore(project).load(2, "Cy") == document.review());
        verifyWork(project);
        QVERIFY(checkProject(project).problems.empty());
    }

    void commandsOnAFullDiskLeaveNoHalfFiles() {
        const SmallDisk disk;
        restoreProject(backup_, scratch_ / "p");
        const QString project = pathToQt(scratch_ / "p");
        const QString out = pathToQt(disk / "out");
        restoreProject(backup_, disk / "p");
        QCOMPARE(runCli({"project", "backup", project, pathToQt(disk / "backup")}).status, 0);
        const std::string earlier = readFile(disk / "backup", 8 * mebibyte);
        disk.fillBut(0);
        for (const QStringList& command : {QStringList{"project", "backup", project, pathToQt(disk / "backup")},
                                           {"project", "restore", pathToQt(backup_), out},
                                           {"study", "package", project, "Bo", out},
                                           {"export", project, "csv", pathToQt(disk / "")},
                                           {"export", project, "report", pathToQt(disk / "")},
                                           {"export", project, "coco", pathToQt(disk / "coco")},
                                           {"study", "export", project, pathToQt(disk / "study")},
                                           {"list", pathToQt(disk / "p")}}) {
            const Outcome outcome = runCli(command);
            QVERIFY2(outcome.status == 1 && blamesTheDisk(outcome.errors), qPrintable(command[1] + outcome.errors));
        }
        QCOMPARE(namesIn(disk / ""), QStringList({".pantomo-outputs", "backup", "coco", "filler", "p", "study"}));
        QVERIFY(readFile(disk / "backup", 8 * mebibyte) == earlier);
        disk.makeRoom();
        QCOMPARE(runCli({"project", "check", pathToQt(disk / "p")}).status, 0);
    }

    void aReadOnlyProjectCanBeReadAndSaysWhyItCannotChange() {
        const SmallDisk disk;
        const Path folder = disk / "100% #1? 歯";
        restoreProject(backup_, folder);
        {
            Project project = Project::open(folder);
            Study study = Study::named(project, "Pilot");
            writePackage(study, study.readerNamed("Bo").id, disk / "bo");
        }
        disk.makeReadOnly();
        Project project = Project::open(folder);
        verifyWork(project);
        const QString name = pathToQt(folder);
        for (const QStringList& command : {QStringList{"project", "check", name},
                                           {"project", "backup", name, pathToQt(scratch_ / "second")},
                                           {"export", name, "coco", pathToQt(scratch_ / "coco")},
                                           {"study", "results", name}}) {
            const Outcome outcome = runCli(command);
            // Looking at an open study's results must be logged.
            QVERIFY2(outcome.status == 0 || (command[0] == "study" && outcome.errors.contains("read-only")),
                     qPrintable(outcome.errors));
        }
        CaseDocument document(project, 2, "Cy");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { document.signOff(); }), "it is read-only");
        QVERIFY(!document.isSigned());
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { importRadiograph(project, scratch_ / "new.png"); }), "Read-only");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { PackageReading(disk / "bo").answer(0, Answers(3, Answer::Absent), 1); }),
                                "it is read-only");
    }
};

PANTOMO_TEST(DiskTest)
#include "disk_test.moc"
