#include "core/project/backup/project_copy.h"
#include "core/project/storage/local_disk.h"
#include "tests/support/project/small_disk.h"
#include "tests/support/project/used_project.h"
#include "tests/support/ui/study_window.h"
#include "ui/review/review_session.h"
#include "ui/review/review_workspace.h"

using namespace pantomo;
using namespace pantomo::test;

class DiskTest : public QObject {
    Q_OBJECT

    /// Whether the window then shows the verdict.
    static bool confirmCaries(const StudyWindow& window) {
        ReviewSession& session = window.findChild<ReviewWorkspace*>()->session();
        session.open(2);
        session.select(36, "caries");
        session.setVerdict(Verdict::Present);
        return session.document()->review().verdict({36, "caries"}).has_value();
    }

private slots:
    void initTestCase() {
        if (!SmallDisk::enter("disk_test"))
            QSKIP("The tests run in a mount namespace of their own, if the system allows one.");
    }

    void aVerdictThatCannotBeSavedIsNotShownAsSaved() {
        const SmallDisk disk;
        const StudyWindow window(Project::open(copyProject(UsedProject().project.folder(), disk / "")));
        disk.fillBut(0);
        QVERIFY(!confirmCaries(window));
        PANTOMO_VERIFY_CONTAINS(window.errors().join('\n'), "the disk is full");
        disk.makeRoom();
        QVERIFY(confirmCaries(window));
    }

    void aReadOnlyProjectOpensAndSaysSo() {
        const SmallDisk disk;
        const Path folder = copyProject(UsedProject().project.folder(), disk / "");
        Project::open(folder);
        disk.makeReadOnly();
        StudyWindow window(Project::open(folder));
        PANTOMO_VERIFY_CONTAINS(window.errors().join('\n'), "This project is read-only");
        QVERIFY(!confirmCaries(window));
        PANTOMO_VERIFY_CONTAINS(window.errors().join('\n'), "this was not saved");
        for (const WorkspaceEntry& entry : workspaceList())
            QVERIFY2(window.showWorkspace(entry.id), qPrintable(window.errors().join('\n')));
    }
};

PANTOMO_TEST(DiskTest)
#include "disk_test.moc"
