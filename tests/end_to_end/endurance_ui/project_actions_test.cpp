#include "tests/support/project/used_project.h"
#include "tests/support/ui/study_window.h"
#include "ui/review/review_session.h"
#include "ui/review/review_workspace.h"

#include <QAbstractButton>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QSignalSpy>
#include <QThread>
#include <QTimer>

using namespace pantomo;
using namespace pantomo::test;

namespace {

constexpr int patience = 60000;

/// Types a path into the next file dialog.
void choose(const Path& path) {
    QTimer::singleShot(0, [path] {
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        QVERIFY(dialog);
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(pathToQt(path));
        static_cast<QDialog*>(dialog)->accept();
    });
}

QString newsAfter(const StudyWindow& window, const char* action) {
    window.trigger(action);
    if (!QTest::qWaitFor([&] { return window.findChild<QMessageBox*>("projectNews"); }, patience))
        return window.errors().join('\n');
    const std::unique_ptr<QMessageBox> box(window.child<QMessageBox>("projectNews"));
    return box->text();
}

} // namespace

class ProjectActionsTest : public QObject {
    Q_OBJECT

private slots:
    void backUpAndRestore() {
        const UsedProject used;
        StudyWindow window(used.project);
        choose(used.scratch / "monday");
        PANTOMO_VERIFY_CONTAINS(newsAfter(window, "backUp"), "monday.pantomo-backup. Radiographs: 2.");
        choose(used.scratch / "restored");
        window.open({used.scratch / "monday.pantomo-backup"});
        QTRY_COMPARE_WITH_TIMEOUT(toUtf8(window.context().project().folder().filename()), "restored", patience);
        verifyWork(window.context().project());
        PANTOMO_VERIFY_CONTAINS(newsAfter(window, "checkProject"), "The project is intact");
        QCOMPARE(window.errors(), QStringList());
    }

    void aMissingImageIsExplainedAndItsWorkStays() {
        const UsedProject used;
        const StudyWindow window(used.project);
        ReviewSession& session = window.findChild<ReviewWorkspace*>()->session();
        QTRY_VERIFY_WITH_TIMEOUT(session.images().isIdle(), patience);
        const Id shown = session.document()->record().id;
        remove(used.cases.radiograph(3 - shown).file);
        PANTOMO_VERIFY_CONTAINS(newsAfter(window, "checkProject"), "its image is missing");

        const StudyWindow second(used.project);
        ReviewSession& again = second.findChild<ReviewWorkspace*>()->session();
        QSignalSpy failed(&again, &ReviewSession::imageFailed);
        again.open(3 - shown);
        QTRY_VERIFY_WITH_TIMEOUT(!failed.isEmpty(), patience);
        PANTOMO_VERIFY_CONTAINS(failed[0][0].toString(), "Importing the original again");
        QCOMPARE_GE(again.document()->teeth().teeth.size(), 30U);
    }

    void aJobEndsOnlyWhenItIsTheOneCancelled() {
        const UsedProject used;
        StudyWindow window(used.project);
        Jobs& jobs = window.context().jobs();
        const auto released = std::make_shared<std::atomic<bool>>(false);
        const auto wait = [released](const Progress& progress) {
            for (bool last = false; !last; QThread::msleep(5)) {
                last = *released;
                progress(0, 1);
            }
        };
        QStringList finished;
        for (const QString title : {"backup", "export"})
            jobs.start(title, wait, &window, [&finished, title] { finished << title; });
        jobs.start("listing", wait, &window, {}, Jobs::Kind::Refresh);
        jobs.cancelNewest();
        const auto decline = [] {
            qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->button(QMessageBox::No)->click();
        };
        QTimer::singleShot(0, decline);
        window.open({used.project.folder()});
        QTimer::singleShot(0, decline);
        QVERIFY(!window.close());
        *released = true;
        QTRY_VERIFY_WITH_TIMEOUT(jobs.isIdle(), patience);
        QCOMPARE(finished, {"backup"});
    }
};

PANTOMO_TEST(ProjectActionsTest)
#include "project_actions_test.moc"
