#include "core/base/installation.h"
#include "core/features/maintenance/project_check.h"
#include "core/features/review/case_document.h"
#include "core/project/backup/backup.h"
#include "tests/support/project/processes.h"
#include "tests/support/project/used_project.h"

#include <QProcess>
#include <future>

using namespace pantomo;
using namespace pantomo::test;

/// One project, open more than once.
class TogetherTest : public QObject {
    Q_OBJECT

private slots:
    void programsMakeAndFillOneProjectAtOnce() {
        const Scratch scratch;
        writeImages(scratch / "in", 20);
        for (int round = 0; round < 4; ++round) {
            const Path folder = scratch / std::to_string(round);
            std::array<QProcess, 3> programs;
            for (QProcess& program : programs)
                program.start(pathToQt(programPath("pantomo-cli")),
                              {"import", pathToQt(folder), pathToQt(scratch / "in"), "--no-analysis"});
            for (QProcess& program : programs) {
                program.waitForFinished(-1);
                QCOMPARE(program.exitStatus(), QProcess::NormalExit);
                QVERIFY2(program.exitCode() == 0, program.readAllStandardError().constData());
            }
            Project project = Project::open(folder);
            QCOMPARE(checkProject(project).summary(), "The project is intact. Radiographs: 20. Studies: 0.");
        }
    }

    void twoPeopleEditOneRadiographWhileItIsBackedUp() {
        UsedProject used;
        constexpr int steps = 30;
        const auto work = [&](const char* person) {
            Project project = Project::open(used.project.folder());
            CaseDocument document(project, 2, person);
            for (int step = 1; step <= steps; ++step)
                document.setField("Note", field::notes, person + std::to_string(step));
        };
        auto first = std::async(std::launch::async, work, "Cy");
        auto second = std::async(std::launch::async, work, "Di");
        backUpProject(used.project, used.scratch / "b", noProgress, failTest);
        first.get();
        second.get();
        QCOMPARE(ReviewStore(used.project).history(2).size(), 2U * steps);
        QCOMPARE(ReviewStore(used.project).load(2, "Di").field(field::notes), "Di30");
        restoreProject(used.scratch / "b", used.scratch / "p");
        Project restored = Project::open(used.scratch / "p");
        QVERIFY(checkProject(restored).problems.empty());
    }

    void onePersonInTwoWindowsNeverOverwritesTheirOwnWork() {
        UsedProject used;
        Project again = Project::open(used.project.folder());
        CaseDocument first(used.project, 2, "Cy");
        CaseDocument second(again, 2, "Cy");
        first.setField("Note", field::notes, "first");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { second.setField("Note", field::notes, "second"); }), "another window");
        QCOMPARE(ReviewStore(again).load(2, "Cy").field(field::notes), "first");
    }
};

PANTOMO_TEST(TogetherTest)
#include "together_test.moc"
