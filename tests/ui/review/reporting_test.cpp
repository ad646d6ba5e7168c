#include "core/domain/annotation.h"
#include "core/domain/charting.h"
#include "core/features/review/report_pdf.h"
#include "tests/support/ui/review_window.h"

#include <QAbstractItemView>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPrintPreviewWidget>
#include <QProcess>
#include <QStandardPaths>
#include <QTreeWidget>

using namespace pantomo;
using namespace pantomo::test;

namespace {

void typeText(const QString& text) {
    QApplication::processEvents();
    QTest::keyClicks(QApplication::focusWidget(), text);
}

bool containsColour(QWidget& widget, const QColor& expected) {
    const QImage image = widget.grab().toImage();
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            if (const QColor colour = image.pixelColor(x, y);
                colour.saturation() > 90 && std::abs(colour.hue() - expected.hue()) <= 2)
                return true;
    return false;
}

} // namespace

class ReportingTest : public QObject {
    Q_OBJECT

private slots:
    void deleteOnAWorklistRowDeletesNothing() {
        ReviewWindow window(2);
        auto& worklist = window.child<QAbstractItemView>("worklist");
        QTest::mouseClick(worklist.viewport(), Qt::LeftButton, {},
                          worklist.visualRect(worklist.model()->index(1, 0)).center());
        QCOMPARE(window.document().record().id, 2);
        window.press("Del");
        window.press("3 7");
        worklist.setFocus();
        window.press("Del");
        QVERIFY(window.saved() == Review());
        PANTOMO_VERIFY_CONTAINS(window.status, "Nothing was deleted");
    }

    void signingAsksForThePatientAndNamesThem() {
        ReviewWindow window;
        window.press("A Ctrl+Return");
        QVERIFY(window.child<QLineEdit>("patientId").isVisible());
        window.press("7 Tab");
        typeText("Alves Maria");
        window.press("Return");
        QTRY_VERIFY(window.workspace().findChild<QLineEdit*>("readerName") != nullptr);
        window.press("Return");
        QVERIFY(window.workspace().findChild<QLabel*>("signPatient") == nullptr);
        window.press("9 Return");
        QTRY_VERIFY(window.workspace().findChild<QLabel*>("signPatient") != nullptr);
        QCOMPARE(window.child<QLabel>("signPatient").text(), "Alves Maria  ·  7");
        PANTOMO_VERIFY_CONTAINS(window.child<QPlainTextEdit>("signText").toPlainText(), "Tooth 36: Caries.");
        window.press("Return");
        QVERIFY(window.document().isVerified());
        QCOMPARE(window.document().getSignatures().front().person, "9");
    }

    void patientFormKeepsUnchangedValuesAndRefusesAnotherPatientsId() {
        ReviewWindow window(2);
        for (RadiographRecord record : window.sample.cases.radiographs()) {
            record.setExposure({std::to_string(record.id), record.id == 1 ? "Alves  Maria" : "Costa Rui"});
            window.sample.cases.updateDetails(record);
        }
        window.context.notifyChanged();
        window.press("Ctrl+D Return");
        QCOMPARE(window.sample.cases.radiograph(1).patientName, "Alves  Maria");
        window.press("Ctrl+D Ctrl+A 2 Return");
        PANTOMO_VERIFY_CONTAINS(QApplication::activeModalWidget()->findChild<QLabel*>("problem")->text(), "Costa Rui");
        QCOMPARE(window.sample.cases.radiograph(1).patient, "1");
    }

    void signedCaseIsLockedUntilAmend() {
        ReviewWindow window;
        window.setPatient();
        window.press("A Ctrl+Return Return");
        const Review signedReview = window.saved();
        window.press("3 7 Del R Shift+A Ctrl+Z T Ctrl+D Ctrl+I Ctrl+Return");
        window.child<QAction>("reassignRadiograph").trigger();
        QVERIFY(window.saved() == signedReview && QApplication::activeModalWidget() == nullptr);
        PANTOMO_VERIFY_CONTAINS(window.status, "Choose Amend");
        window.press("Ctrl+M 3 6 R Ctrl+Return");
        window.press("Return");
        QVERIFY(window.document().isLocked() && window.document().getSignatures().size() == 2);
    }

    void nextAfterTheLastPredictionStaysOnTheRadiograph() {
        ReviewWindow window(2);
        window.press("A N A N A N A N N");
        QCOMPARE(window.document().record().id, 1);
        PANTOMO_VERIFY_CONTAINS(window.status, "Nothing is left to review on this radiograph");
        window.press("Shift+N");
        QCOMPARE(window.document().record().id, 2);
    }

    void conditionOrderIsTheSameOnEveryTooth() {
        ReviewWindow window;
        Analysis analysis = sampleAnalysis();
        analysis.teeth.front().predictions = {{"resorption", 0.1}};
        window.sample.cases.saveAnalysis(1, analysis);
        window.context.notifyChanged();
        const std::vector<std::string> order = window.session().selectableConditions();
        window.press("1 1");
        QCOMPARE(window.session().selectableConditions(), order);
        QCOMPARE(order.front(), "endodontic_treatment");
    }

    void typedNoteSurvivesQuitting() {
        ReviewWindow window;
        window.press("O");
        typeText("Sclerosis near");
        window.reopen();
        QCOMPARE(window.child<QLineEdit>("note").text(), "Sclerosis near");
        QVERIFY(window.saved() == Review());
    }

    void toothIsChartedAndItsNoteEditedByKeyboard() {
        ReviewWindow window;
        window.press("3 7 T D O Tab Down Down Return Shift+T");
        typeText("Deep");
        window.press("Return Shift+T");
        typeText("Shallow");
        window.press("Return");
        const ToothCharting charting = readCharting(window.saved(), 37);
        QVERIFY(charting.caries == SurfaceLesion("OD", LesionDepth::OuterDentine));
        QVERIFY(charting.note.contains("Shallow"));
        QCOMPARE(window.saved().verdict({37, "caries"}), Verdict::Present);
    }

    void annotationsAreSavedLabelledAndDeleted() {
        ReviewWindow window;
        window.press("A L");
        window.drag({{100, 30}, {130, 70}});
        window.press("Shift+L");
        for (const QPointF point : {QPointF(200, 20), QPointF(200, 60), QPointF(260, 60)})
            window.click(point);
        window.press("Y");
        window.drag({{300, 20}, {340, 60}});
        window.press("Shift+P");
        const Box box = sampleBox(36);
        window.drag({QPointF(box.x, 215), QPointF(box.x + 20, 215), QPointF(box.x + 20, 240)});
        window.press("Return Esc Ctrl+L Down Return");
        typeText("Crest");
        window.press("Return");
        const ReportText text = composeReportText(window.saved(), window.session().conditions(), Notation::Fdi, {});
        QCOMPARE(text.annotations.at(1), "Crest – Length: 50 pixels (the file gives no scale)");
        QCOMPARE(text.annotations.at(2), "Angle: 90°");
        QVERIFY(readAnnotations(window.saved()).at(4).finding == Finding(36, "caries"));
        window.click({320, 40});
        window.press("Del Del");
        QVERIFY(!readAnnotations(window.saved()).contains(3) && window.saved().teeth.contains(36));
    }

    void lesionOutlineDoesNotReplaceAnImpaction() {
        ReviewWindow window;
        window.press("3 8 A Shift+P");
        QVERIFY(window.session().selection() == Finding(38, "included_impacted"));
        const Box box = sampleBox(38);
        window.drag({QPointF(box.x, 215), QPointF(box.x + 20, 215), QPointF(box.x + 20, 240)});
        window.press("Return");
        QVERIFY(readAnnotations(window.saved()).at(1).finding == Finding());
    }

    void findingsViewUsesConditionColours() {
        ReviewWindow window;
        const auto caries = std::ranges::find(window.session().conditions(), "caries", &Condition::id);
        const QColor cariesColour(caries->colour);
        QVERIFY(containsColour(window.view(), cariesColour));
        window.press("R");
        QVERIFY(!containsColour(window.view(), cariesColour));
        QVERIFY(!containsColour(window.view(), colourOfTooth(11)));
        window.press("X");
        QVERIFY(containsColour(window.view(), colourOfTooth(11)));
    }

    void comparisonListsTheChanges() {
        ReviewWindow window(2);
        window.setPatient();
        window.press("A PgDown R K");
        auto& changes = window.child<QTreeWidget>("changes");
        QTRY_VERIFY(changes.isVisible());
        QCOMPARE(changes.topLevelItemCount(), 1);
        QCOMPARE(changes.topLevelItem(0)->text(0) + ' ' + changes.topLevelItem(0)->text(2), "36 No longer seen");
    }

    void projectWithAccountsChangesNothingBeforeLogin() {
        ReviewWindow window;
        AccountStore(window.sample.project).addAccount({"Ana"}, "12345678", "");
        window.reopen();
        window.press("A 1 Return");
        QVERIFY(window.session().needsLogin() && ReviewStore(window.sample.project).history(1).empty());
        window.child<QLineEdit>("passphrase").setText("12345678");
        window.press("Return A");
        QCOMPARE(ReviewStore(window.sample.project).history(1).at(0).person, "Ana");
    }

    void previewShowsThePages() {
        ReviewWindow window;
        window.press("A Ctrl+P");
        QTRY_VERIFY_WITH_TIMEOUT(window.workspace().findChild<QPrintPreviewWidget*>() != nullptr, 60'000);
        QTRY_VERIFY(window.workspace().findChild<QPrintPreviewWidget*>()->pageCount() >= 1);
        QCOMPARE(window.errors, QStringList());
    }

    void pdfHasTheReferralAndShowsUserTextVerbatim() {
        const QString pdfToText = QStandardPaths::findExecutable(PANTOMO_PDFTOTEXT);
        if (pdfToText.isEmpty())
            QSKIP("Poppler's pdftotext was not found.");
        ReviewWindow window;
        Project& project = window.sample.project;
        RadiographRecord record = window.sample.cases.radiograph(1);
        record.setExposure(
            {"P7", "Alves <b>Maria</b>", "2026-03-04", 46, "", "1980-02-03", "F", "A123", "Dr Costa", "Pain %1"});
        record.mirrored = true;
        window.sample.cases.updateDetails(record);
        window.sample.cases.updateImage(record);
        CaseDocument document(project, 1, "Ana");
        document.edit("judge", [](Review& review) { review.verdicts[{36, "caries"}] = Verdict::Unsure; });
        document.setField("impression", "impression",
                          std::string("Line <i>of</i> text.\n") + toQt("More.\n").repeated(90).toStdString() +
                              "Last line.");
        document.signOff();
        const auto extractText = [&] {
            writeFile(window.sample.scratch / "report.pdf", reportPdf(project, document, Notation::Fdi));
            QProcess process;
            process.start(pdfToText, {"-layout", pathToQt(window.sample.scratch / "report.pdf"), "-"});
            process.waitForFinished();
            return QString(process.readAllStandardOutput()).simplified();
        };
        saveReportSettings(project, {"Oral Radiology\n1 High Street"});
        const QString text = extractText();
        for (const char* expected :
             {"Oral Radiology", "Alves <b>Maria</b>", "1980-02-03", "Female", "A123", "Dr Costa", "Pain %1",
              "Tooth 36 Possible caries.", "Line <i>of</i> text.", "Last line.", "Signed off by Ana"})
            PANTOMO_VERIFY_CONTAINS(text, expected);
        PANTOMO_VERIFY_CONTAINS(text, toQt(mirroredWarning()));
        saveReportSettings(project, {"", true});
        PANTOMO_VERIFY_CONTAINS(extractText(), "01: Tooth 36: Possible caries.");
    }
};

PANTOMO_TEST(ReportingTest)
#include "reporting_test.moc"
