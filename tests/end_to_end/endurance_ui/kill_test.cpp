#include "core/base/installation.h"
#include "core/features/maintenance/project_check.h"
#include "core/project/backup/project_copy.h"
#include "core/project/storage/local_disk.h"
#include "tests/support/project/processes.h"
#include "tests/support/project/used_project.h"
#include "tests/support/ui/study_window.h"
#include "ui/review/review_session.h"
#include "ui/review/review_workspace.h"

#include <QProcess>
#include <QSignalSpy>
#include <QThread>
#include <iostream>

using namespace pantomo;
using namespace pantomo::test;

namespace {

constexpr int analysisTimeoutMs = 240000;
constexpr const char* projectVariable = "PANTOMO_EDIT_UNTIL_KILLED";

/// Three tables take each step, so a step that was saved in part would show.
void takeStep(Review& review, int step) {
    review.teeth[18] = filled({step % 800, 5, 30, 30});
    review.verdicts[{18, "caries"}] = static_cast<Verdict>(step % 3);
    review.fields[field::notes] = std::to_string(step);
}

int stepOf(const Review& review) {
    return toQt(review.field(field::notes)).toInt();
}

} // namespace

/// Kills the desktop and its engine at random moments.
class KillTest : public QObject {
    Q_OBJECT

    Random random_{1};

    void killSoon(QProcess& process, double longestMilliseconds) {
        QThread::usleep(static_cast<unsigned long>(random_.uniform(0, 1000 * longestMilliseconds)));
        process.kill();
        process.waitForFinished();
    }

    /// Opens a folder of images in the desktop, and kills it a moment after `count` has grown.
    void killAfterProgress(const Scratch& scratch, const char* count, double longestMilliseconds) {
        const auto counted = [&] { return Project::open(scratch / "p").database().integer(count).value(); };
        const auto before = counted();
        QProcess desktop;
        desktop.start(pathToQt(programPath("pantomo")), {pathToQt(scratch / "p"), pathToQt(scratch / "in")});
        QVERIFY(QTest::qWaitFor([&] { return counted() > before; }, analysisTimeoutMs));
        const auto confirmed = counted();
        killSoon(desktop, longestMilliseconds);
        QCOMPARE_GE(counted(), confirmed);
        Project project = Project::open(scratch / "p");
        QVERIFY(checkProject(project).problems.empty());
    }

    /// The other side of whileEditing().
    static void editUntilKilled(const Path& folder) {
        const StudyWindow window(Project::open(folder));
        ReviewSession& session = window.findChild<ReviewWorkspace*>()->session();
        session.setReader("Cy", false);
        session.open(2);
        for (int step = stepOf(session.document()->review()) + 1;; ++step) {
            QVERIFY(session.change([step](CaseDocument& document) {
                document.edit("Step", [step](Review& review) { takeStep(review, step); });
            }));
            std::cout << "saved " << step << '\n' << std::flush;
            QApplication::processEvents();
        }
    }

private slots:
    void initTestCase() {
        if (qEnvironmentVariableIsSet(projectVariable))
            editUntilKilled(pathFromQt(qEnvironmentVariable(projectVariable)));
    }

    void whileImporting() {
        const Scratch scratch;
        Project::openOrCreate(scratch / "p");
        int interrupted = 0;
        for (int round = 0; round < 8; ++round) {
            remove_all(scratch / "in");
            writeImages(scratch / "in", 100);
            const auto before = namesIn(scratch / "p/images").size();
            killAfterProgress(scratch, "SELECT count(*) FROM radiographs", 20);
            interrupted += namesIn(scratch / "p/images").size() < before + 100 ? 1 : 0;
        }
        QCOMPARE_GE(interrupted, 3);
    }

    void whileAnalysing() {
        const Scratch scratch;
        Project::openOrCreate(scratch / "p");
        writeImages(scratch / "in", 30);
        for (int round = 0; round < 4; ++round)
            killAfterProgress(scratch, "SELECT count(*) FROM layers", 150);
    }

    void whileEditing() {
        Scratch scratch;
        const Path folder = copyProject(UsedProject().project.folder(), scratch / "");
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(projectVariable, pathToQt(folder));
        environment.insert("TMPDIR", pathToQt(scratch / ""));
        for (int round = 0; round < 10; ++round) {
            QProcess desktop;
            desktop.setProcessEnvironment(environment);
            desktop.start(QCoreApplication::applicationFilePath(), {"kill_test"});
            QByteArray said;
            while (!said.contains("saved") && desktop.waitForReadyRead(analysisTimeoutMs))
                said += desktop.readAll();
            killSoon(desktop, 60);
            said += desktop.readAll();
            int confirmed = 0;
            for (const QByteArray& line : said.split('\n')) // Qt's warnings share the stream
                confirmed = line.startsWith("saved ") ? line.mid(6).toInt() : confirmed;
            QVERIFY2(confirmed > 0 && !said.contains("FAIL"), said);

            Project project = Project::open(folder);
            const Review saved = ReviewStore(project).load(2, "Cy");
            QVERIFY(stepOf(saved) == confirmed || stepOf(saved) == confirmed + 1);
            Review whole = saved;
            takeStep(whole, stepOf(saved));
            QVERIFY(saved == whole);
            verifyWork(project);
        }
    }

    void theEngineWhileAnalysing() {
        if (!exists(Path("/proc/self")))
            QSKIP("The engine is found through /proc.");
        const Scratch scratch;
        writeImages(scratch / "in", 12);
        StudyWindow window(Project::openOrCreate(scratch / "p"));
        AppContext& context = window.context();
        const CaseStore cases(context.project());
        const auto isIdle = [&] { return context.jobs().isIdle() && context.analysis().isIdle(); };
        QSignalSpy analysed(&context.analysis(), &AnalysisQueue::analysed);
        window.open({scratch / "in"});
        for (int round = 0; round < 3; ++round) {
            QVERIFY(analysed.wait(analysisTimeoutMs));
            QTest::qWait(static_cast<int>(random_.below(60)));
            QCOMPARE(killEnginesOf(QCoreApplication::applicationPid()), 1);
        }
        QVERIFY(QTest::qWaitFor(isIdle, analysisTimeoutMs));
        QVERIFY(!cases.unanalysed().empty());
        for (const Id lost : cases.unanalysed())
            PANTOMO_VERIFY_CONTAINS(window.errors().join('\n'),
                                    toQt(cases.radiograph(lost).name) + ": pantomo-engine stopped unexpectedly");
        context.analysis().add(cases.unanalysed());
        QVERIFY(QTest::qWaitFor(isIdle, analysisTimeoutMs));
        QVERIFY(cases.unanalysed().empty());
    }
};

PANTOMO_TEST(KillTest)
#include "kill_test.moc"
