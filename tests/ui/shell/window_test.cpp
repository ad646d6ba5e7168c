#include "core/base/language.h"
#include "core/features/demo/demo_project.h"
#include "tests/support/ui/keyboard_audit.h"
#include "tests/support/ui/study_window.h"
#include "ui/common/shortcut_sheet.h"
#include "ui/common/workspace.h"
#include "ui/reports/settings_dialog.h"
#include "ui/shell/preferences.h"
#include "ui/shell/translator.h"
#include "ui/training/new_run_dialog.h"

#include <QtWidgets>

using namespace pantomo;

class WindowTest : public QObject {
    Q_OBJECT

    /// With PANTOMO_PICTURES set to a folder, it also leaves a picture of each screen there, for a translator to check.
    void audit(QWidget& window, const QString& screen) {
        window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        if (const QString folder = qEnvironmentVariable("PANTOMO_PICTURES"); !folder.isEmpty()) {
            QTest::qWait(300);
            window.grab().save(QString("%1/%2-%3.png").arg(folder, currentLanguage().id, screen));
        }
        QStringList faults = test::keyboardFaults(window);
        if (qobject_cast<QDialog*>(&window) == nullptr)
            faults += test::missingFromSheet(window);
        if (const QSize least = window.minimumSizeHint(); least.width() > 1366 || least.height() > 700)
            faults << QString("needs %1 x %2 pixels").arg(least.width()).arg(least.height());
        for (const QString& fault : std::as_const(faults))
            faults_ << screen + ": " + fault;
    }

    void auditWorkspaces(test::StudyWindow& window, const QString& prefix) {
        for (const WorkspaceEntry& entry : workspaceList()) {
            const Workspace* page = window.showWorkspace(entry.id);
            QTest::qWait(100);
            QTRY_VERIFY_WITH_TIMEOUT(window.context().jobs().isIdle(), 60000);
            audit(window, prefix + entry.id);
            for (QTabWidget* tabs : page->findChildren<QTabWidget*>())
                for (int tab = 1; tabs->isVisible() && tab < tabs->count(); ++tab) {
                    tabs->setCurrentIndex(tab);
                    audit(window, prefix + entry.id + QString::number(tab));
                }
        }
    }

    void auditDialogs(test::StudyWindow& window, const char* workspace, std::initializer_list<const char*> actions) {
        window.showWorkspace(workspace);
        for (const char* action : actions) {
            window.trigger(action);
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            QVERIFY2(dialog != nullptr, action);
            audit(*dialog, action);
            if (auto* wizard = qobject_cast<QWizard*>(dialog)) {
                wizard->findChild<QCheckBox*>("locked")->setChecked(false);
                while (wizard->nextId() >= 0) {
                    wizard->next();
                    QTRY_VERIFY_WITH_TIMEOUT(window.context().jobs().isIdle(), 60000);
                    audit(*dialog, action + QString::number(wizard->currentId()));
                }
            }
            dialog->reject();
        }
    }

    test::Scratch scratch_;
    QStringList faults_;

private slots:
    void initTestCase() { demo::buildProject(scratch_ / "demo", noProgress); }
    void cleanup() {
        QSettings().clear();
        speak(languages().front());
    }

    void everyScreenWorksByKeyboard_data() {
        QTest::addColumn<QString>("language");
        for (const Language& language : languages())
            QTest::newRow(language.id) << language.id;
    }
    void everyScreenWorksByKeyboard() {
        QFETCH(QString, language);
        speak(closestLanguage({language.toStdString()}));
        faults_.clear();
        MainWindow welcome;
        welcome.show();
        audit(welcome, "welcome");
        welcome.close();
        test::StudyWindow window(Project::openOrCreate(scratch_ / "empty"));
        auditWorkspaces(window, "empty-");
        window.open({scratch_ / "demo"});
        auditWorkspaces(window, "");
        auditDialogs(window, "review",
                     {"renumber", "merge", "patient", "reader", "export", "history", "shortcutSheet"});
        auditDialogs(window, "agreement", {"showDisagreements"});
        auditDialogs(window, "study", {"newStudy", "addReader", "amendStudy", "changePassphrase", "deleteStudy"});
        NewRunDialog run(&window);
        ReportSettingsDialog settings({.useModel = true}, &window);
        for (QDialog* dialog : std::initializer_list<QDialog*>{&run, &settings}) {
            dialog->show();
            audit(*dialog, dialog == &run ? "newRun" : "reportSettings");
            dialog->hide();
        }
        window.trigger("startReading");
        audit(window, "reading");
        QVERIFY2(faults_.isEmpty() && window.errors().isEmpty(),
                 qPrintable('\n' + (faults_ + window.errors()).join('\n')));
    }

    void theAuditFindsFaults() {
        QDialog dialog;
        auto* layout = new QVBoxLayout(&dialog);
        auto* unreachable = new QPushButton("&Apply");
        unreachable->setFocusPolicy(Qt::NoFocus);
        for (QWidget* widget : QList<QWidget*>{new QLineEdit, unreachable, new QPushButton("&Add")})
            layout->addWidget(widget);
        dialog.show();
        QCOMPARE(test::keyboardFaults(dialog).size(), 3);
    }

    void theSheetRunsACommandThatHasNoKey() {
        test::StudyWindow window(Project::open(scratch_ / "demo"));
        QTest::keyClick(window.focusWidget(), Qt::Key_F1);
        const auto* sheet = window.findChild<ShortcutSheet*>();
        QVERIFY(sheet != nullptr);
        QTest::keyClicks(sheet->findChild<QLineEdit*>(), "palmer\r");
        QTRY_VERIFY(window.child<QAction>("palmer")->isChecked());
    }

    void remembersTheLayout() {
        const auto columns = [](const test::StudyWindow& window) { return window.child<QSplitter>({}); };
        QList<int> moved;
        {
            const test::StudyWindow window(Project::open(scratch_ / "demo"));
            const QList<int> before = columns(window)->sizes();
            QSplitterHandle* handle = columns(window)->handle(1);
            QTest::mousePress(handle, Qt::LeftButton, {}, {1, 50});
            QTest::mouseMove(handle, {41, 50});
            QTest::mouseRelease(handle, Qt::LeftButton, {}, {1, 50});
            moved = columns(window)->sizes();
            QVERIFY(moved != before);
        }
        const test::StudyWindow window(Project::open(scratch_ / "demo"));
        QTRY_COMPARE(columns(window)->sizes(), moved);
    }

    void aChosenLanguageAppliesAtTheNextStart() {
        MainWindow first;
        first.findChild<QAction*>("language_es")->trigger();
        PANTOMO_VERIFY_CONTAINS(first.findChild<QMessageBox*>()->text(), "El cambio se aplica");
        QCOMPARE(currentLanguage().id, "en");
        qunsetenv(languageVariable);
        applyPreferences();
        const MainWindow second;
        QCOMPARE(second.menuBar()->actions().first()->text(), "&Archivo");
        QCOMPARE(QDialogButtonBox(QDialogButtonBox::Cancel).buttons().first()->text().remove('&'), "Cancelar");
        QCOMPARE(qEnvironmentVariable(languageVariable), "es");
    }
};

PANTOMO_TEST(WindowTest)
#include "window_test.moc"
