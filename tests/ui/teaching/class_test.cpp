#include "tests/support/ui/study_window.h"
#include "tests/support/web/http_client.h"
#include "tests/support/web/web_fixture.h"
#include "ui/charts/table_view.h"
#include "ui/teaching/server_dialog.h"
#include "ui/teaching/teaching_menu.h"

#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <nlohmann/json.hpp>

using namespace pantomo;

class ClassTest : public QObject {
    Q_OBJECT

    static constexpr int timeoutMilliseconds = 60000;

    static QString getVisibleTables(const QWidget& window) {
        std::string text;
        for (const ResultTableView* view : window.findChildren<ResultTableView*>())
            if (view->isVisible())
                text += view->table().plainText();
        return toQt(text);
    }

    static void closeOutputMessage(const QWidget& window, const QString& expectedText) {
        QTRY_VERIFY_WITH_TIMEOUT(window.findChild<QMessageBox*>("teachingOutput"), timeoutMilliseconds);
        const std::unique_ptr<QMessageBox> box(window.findChild<QMessageBox*>("teachingOutput"));
        PANTOMO_VERIFY_CONTAINS(box->text(), expectedText);
    }

private slots:
    void runsClassFromListToFeedback() {
        test::WebFixture fixture;
        Study study = fixture.create(fixture.makeDesign());
        for (const char* expert : {"Ana", "Bo", "Cy"})
            test::WebFixture::answerCases(study, expert, {"100", "010", "001", "000", "110", "000"});
        test::StudyWindow window(fixture.project, "study");
        QVERIFY(!window.child<QAction>("writeFeedback")->isEnabled());
        window.trigger("addClass");
        auto* names = window.child<QPlainTextEdit>("classNames");
        names->setPlainText("Eve\nFay");
        qobject_cast<QDialog*>(names->window())->accept();
        QTRY_VERIFY_WITH_TIMEOUT(getVisibleTables(window).contains("Fay"), timeoutMilliseconds);

        auto* menu = window.child<TeachingMenu>("teachingMenu");
        menu->writePackages(fixture.scratch / "packages");
        closeOutputMessage(window, "Packages written: 3.");
        const Id eve = study.readerNamed("Eve").id;
        create_directories(fixture.scratch / "replies");
        writeFile(fixture.scratch / "replies/Eve-answers.json",
                  test::makeAnswersFile(
                      nlohmann::json::array({test::makePageResponse(study.store().tasks(eve)[0].token, "111", 1)})));
        menu->mergeDirectory(fixture.scratch / "replies");
        QTRY_VERIFY_WITH_TIMEOUT(getVisibleTables(window).contains("1 of 6"), timeoutMilliseconds);

        study.setClosed(true);
        QTRY_VERIFY_WITH_TIMEOUT(window.child<QAction>("writeFeedback")->isEnabled(), timeoutMilliseconds);
        menu->writeGrades(fixture.scratch / "grades");
        closeOutputMessage(window, "grades.xlsx");
        menu->writeFeedback(fixture.scratch / "feedback");
        closeOutputMessage(window, "Feedback pages written: 3.");
        menu->writePractice(fixture.scratch / "practice.html");
        closeOutputMessage(window, "practice.html");
        for (const char* name : {"packages/Fay.html", "grades/grades.xlsx", "feedback/Eve.html", "practice.html"})
            QVERIFY2(exists(fixture.scratch / name), name);
    }

    void servesAndUpdatesAgreementLive() {
        test::WebFixture fixture;
        const Study study = fixture.create(fixture.makeDesign());
        for (const char* expert : {"Bo", "Cy"})
            test::WebFixture::answerCases(study, expert, {"100", "010", "001", "000", "110", "000"});
        test::StudyWindow window(fixture.project, "study");
        window.trigger("serveStudy");
        auto* dialog = window.child<ServerDialog>("serverDialog");
        QVERIFY(!dialog->isServing());
        window.child<QSpinBox>("serverPort")->setValue(0);
        window.child<QPushButton>("toggleServer")->click();
        PANTOMO_VERIFY_CONTAINS(window.text("serverState"), "Only this computer can reach http://127.0.0.1:");
        PANTOMO_VERIFY_CONTAINS(window.text("serverState"), "not encrypted");
        const std::string link = window.text("serverLink").toStdString();
        if (const QString directory = qEnvironmentVariable("PANTOMO_SCREENSHOTS"); !directory.isEmpty()) {
            QCoreApplication::processEvents();
            QVERIFY(dialog->grab().save(directory + "/serving.png"));
        }
        dialog->close();
        QVERIFY(window.child("serverIndicator")->isVisible());

        window.showWorkspace("agreement");
        QTRY_VERIFY_WITH_TIMEOUT(getVisibleTables(window).contains("Experts"), timeoutMilliseconds);
        const QString tablesBefore = getVisibleTables(window);
        for (const StudyTask& task : study.store().tasks(study.readerNamed("Ana").id)) {
            const nlohmann::json body{
                {"responses", nlohmann::json::array({test::makePageResponse(task.token, "100", 1)})}};
            QCOMPARE(test::sendRequest(link + "/answers", body.dump()).status, 200);
        }
        QTRY_VERIFY_WITH_TIMEOUT(getVisibleTables(window) != tablesBefore, timeoutMilliseconds);

        window.child<QPushButton>("serverIndicator")->click();
        window.child<QPushButton>("revokeLink")->click();
        QCOMPARE(window.child<QListWidget>("serverReaders")->item(0)->text(), "Ana (link revoked)");
        QCOMPARE(test::sendRequest(link).status, 404);
        window.child<QPushButton>("toggleServer")->click();
        QCOMPARE(test::sendRequest(link).status, 0);
        QVERIFY(!window.child("serverIndicator")->isVisible());
    }
};

PANTOMO_TEST(ClassTest)
#include "class_test.moc"
