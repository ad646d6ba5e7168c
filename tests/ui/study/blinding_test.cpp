#include "core/features/study/lock.h"
#include "core/features/study/session.h"
#include "tests/support/ui/study_window.h"
#include "ui/common/form_dialog.h"
#include "ui/study/reading_view.h"
#include "ui/study/study_wizard.h"
#include "ui/study/study_workspace.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

using namespace pantomo;

/// What readers and adjudicators see, and the screens of arms, ratings and whole radiographs.
class BlindingTest : public QObject {
    Q_OBJECT

    /// Every text of the window and its dialogs that is visible, or reachable by a tooltip or a screen reader.
    static QString collectVisibleText(const QWidget& window) {
        QStringList texts = {window.windowTitle()};
        for (const QWidget* widget : window.findChildren<QWidget*>()) {
            if (!widget->isVisible())
                continue;
            for (const char* property : {"text", "plainText", "currentText", "toolTip", "statusTip", "whatsThis",
                                         "accessibleName", "accessibleDescription", "windowTitle"})
                texts << widget->property(property).toString();
            if (qobject_cast<const QAbstractItemView*>(widget) != nullptr)
                texts << "item view";
        }
        return texts.join('\n');
    }

    /// Gives the fixture's model the same `probability` everywhere.
    static void setPredictions(test::StudyFixture& fixture, double probability) {
        fixture.project.database().run("UPDATE predictions SET probability = ?", probability);
    }

    static StudyDesign makeDesign(const test::StudyFixture& fixture) {
        StudyDesign design = fixture.design();
        design.protocol.conditions.resize(2);
        design.protocol.sampling.randomCases = 2;
        design.protocol.view.guide = false; // its examples load asynchronously
        return design;
    }

    static void startReading(test::StudyWindow& window, Id reader) {
        window.findChild<StudyWorkspace*>()->startReading(reader);
    }

    static Id addStudentStartingIn(Study& study, const char* arm) {
        for (int number = 0;; ++number)
            if (const Id reader = study.addReader({"S" + std::to_string(number), Group::Student});
                getCurrentSession(study, reader).arm == arm)
                return reader;
    }

    static void startAdjudication(test::StudyWindow& window) {
        window.trigger("adjudicate");
        window.child<QLineEdit>("adjudicatorName")->setText("Zoe");
        window.findChildren<FormDialog*>().last()->accept();
        window.activate();
    }

    struct View {
        QString text;
        QImage pixels;
    };

    /// The screens of an unaided reader, an adjudicator and an aided reader, for a model that answers `probability`.
    static std::vector<View> captureViews(double probability) {
        cv::setRNGSeed(1);
        test::StudyFixture fixture(2);
        setPredictions(fixture, probability);
        StudyDesign design = makeDesign(fixture);
        design.protocol.arms = makeAidedArms("CANARY model");
        Study study = fixture.create(design);
        const Id item = study.store().cases().front().id;
        study.record({Response{study.readerNamed("Ana").id, item, false, decodeAnswers("10")},
                      Response{study.readerNamed("Bo").id, item, false, decodeAnswers("00")}});
        test::StudyWindow window(fixture.project, "study");
        std::vector<View> views;
        const auto capture = [&] {
            QCoreApplication::processEvents();
            views.push_back({collectVisibleText(window), window.grab().toImage()});
            QTest::keyClick(window.focusWidget(), Qt::Key_Escape);
        };
        startReading(window, addStudentStartingIn(study, "unaided"));
        capture();
        startAdjudication(window);
        capture();
        startReading(window, study.addReader({"Late", Group::Student}));
        for (int number = 0; window.findChild<QWidget*>("aidLegend") == nullptr; ++number)
            startReading(window, study.addReader({"Late " + std::to_string(number), Group::Student}));
        capture();
        return views;
    }

private slots:
    void modelOutputReachesOnlyAidedReaders() {
        const std::vector<View> positive = captureViews(0.97);
        const std::vector<View> negative = captureViews(0.03);
        PANTOMO_VERIFY_CONTAINS(positive[1].text, "Experts' votes: 1 present, 1 absent.");
        for (const std::size_t index : {0, 1}) {
            const QRegularExpression leak("CANARY|[Mm]odel|Labels|97|0\\.43|MCC|item view|\\b(Ana|Bo|Di)\\b");
            QVERIFY2(!positive[index].text.contains(leak), qPrintable(positive[index].text));
            QCOMPARE(positive[index].text, negative[index].text);
            QVERIFY(positive[index].pixels == negative[index].pixels);
        }
        // The same search does find the output where it is meant to show.
        PANTOMO_VERIFY_CONTAINS(positive[2].text, "+ 97%");
        QVERIFY(positive[2].pixels != negative[2].pixels);
    }

    void secondWindowIsLockedWhileReading() {
        test::StudyFixture fixture(2);
        StudyDesign design = makeDesign(fixture);
        design.passphrase = "secret";
        fixture.create(design);
        test::StudyWindow second(fixture.project, "study");
        second.trigger("previewCases");
        test::StudyWindow first(fixture.project, "study");
        first.trigger("startReading");
        QTRY_VERIFY(second.child("windowLock")->isVisible());
        QVERIFY(!second.child("cropPreview")->isVisible());
        QVERIFY(!collectVisibleText(second).contains(QRegularExpression("CANARY|item view")));
        QVERIFY(first.child("readingScreen")->isVisible());

        QTest::keyClick(first.child("readingScreen"), Qt::Key_Escape);
        first.child<QLineEdit>("passphrase")->setText("secret");
        first.findChild<FormDialog*>()->accept();
        QTRY_VERIFY(second.child("readers")->isVisible());
    }

    void restartDuringAdjudicationStaysLocked() {
        test::StudyFixture fixture(2);
        StudyDesign design = makeDesign(fixture);
        design.passphrase = "secret";
        Study study = fixture.create(design);
        const Id item = study.store().cases().front().id;
        study.record({Response{study.readerNamed("Ana").id, item, false, decodeAnswers("10")},
                      Response{study.readerNamed("Bo").id, item, false, decodeAnswers("00")}});
        {
            test::StudyWindow window(fixture.project, "study");
            startAdjudication(window);
            QTest::keyClick(window.child("adjudicationScreen"), Qt::Key_P);
        }
        QCOMPARE(study.history().record.blindAdjudicationCount, 1);
        test::StudyWindow window(fixture.project);
        QVERIFY(window.child("windowLock")->isVisible());
        window.child<QPushButton>("unlockWindow")->click();
        window.child<QLineEdit>("passphrase")->setText("secret");
        window.findChild<FormDialog*>()->accept();
        QVERIFY(!window.child("windowLock")->isVisible() && !getLockingStudy(fixture.project));
    }

    void keysRecordGradesAndConfidence() {
        test::StudyFixture fixture(2);
        StudyDesign design = makeDesign(fixture);
        design.protocol.conditions[0].grades = {"C1", "C2", "C3"};
        design.protocol.confidenceLevels = 5;
        const Study study = fixture.create(design);
        test::StudyWindow window(fixture.project, "study");
        window.trigger("startReading");
        window.type("1\n");
        PANTOMO_VERIFY_CONTAINS(window.text("readingMessage"), "needs a grade");
        window.type("]],,\n");
        const ReadingTask task = ProjectReading(study, study.readerNamed("Ana").id).tasks()[0];
        QCOMPARE(task.grades, (std::vector{2, -1}));
        QCOMPARE(task.confidences, (std::vector{4.0, 1.0}));
        QCOMPARE(window.text("caseLabel"), "Case 2 of 2");
    }

    void readerMarksTeethOnAWholeRadiograph() {
        test::StudyFixture fixture(3);
        StudyDesign design = makeDesign(fixture);
        design.protocol.caseUnit = CaseUnit::Radiograph;
        const Study study = fixture.create(design);
        const Id reader = study.readerNamed("Ana").id;
        test::StudyWindow window(fixture.project, "study");
        window.trigger("startReading");
        window.type("\n");
        QCOMPARE(window.text("caseLabel"), "Case 1 of 2");
        QTest::keyClick(window.focusWidget(), Qt::Key_PageDown);
        window.type("1");
        auto* view = window.child<ReadingView>("crop");
        const Box box = ProjectReading(study, reader).getTarget(20);
        QTest::mouseClick(view, Qt::LeftButton, {}, view->imageToWidget().map(QPoint(box.x + 10, box.y + 30)));
        window.type("2\n");
        QCOMPARE(window.text("caseLabel"), "Case 2 of 2");
        const ProjectReading saved(study, reader);
        QCOMPARE(saved.progress().answered, 32U);
        for (std::size_t position = 0; position < 32; ++position)
            QCOMPARE(encodeAnswers(saved.tasks()[position].answers), position == 1    ? "10"
                                                                     : position == 20 ? "01"
                                                                                      : "00");
    }

    void wizardDesignsAnAidedCrossover() {
        test::StudyFixture fixture(4);
        test::StudyWindow window(fixture.project, "study");
        window.trigger("newStudy");
        window.child<QComboBox>("armKind")->setCurrentIndex(1);
        window.child<QSpinBox>("confidenceLevels")->setValue(5);
        window.child<QCheckBox>("grades")->setChecked(true);
        window.child<QPlainTextEdit>("experts")->setPlainText("Teacher");
        window.child<StudyWizard>("studyWizard")->accept();
        QTRY_VERIFY_WITH_TIMEOUT(!StudyStore::all(fixture.project).empty(), 60000);
        const Protocol protocol = Study::named(fixture.project, "").protocol();
        QCOMPARE(protocol.arms.at(1).aidModel, "CANARY model");
        QCOMPARE(protocol.conditions.back().grades.size(), 4U);
        QCOMPARE(protocol.plan.quorum, 1);
        QVERIFY(protocol.plan.primary == makeDefaultPrimary(protocol));
        QCOMPARE(protocol.trainingRadiographCount, 0);
    }

    void previewReplacesACrop() {
        test::StudyFixture fixture(2);
        const Study study = fixture.create(makeDesign(fixture));
        const int tooth = study.findCase("c002").tooth;
        test::StudyWindow window(fixture.project, "study");
        window.trigger("previewCases");
        window.child<QListWidget>("previewCases")->setCurrentRow(1);
        window.child<QPushButton>("replaceCase")->click();
        QTRY_VERIFY_WITH_TIMEOUT(window.child("replaceCase")->isEnabled(), 30000);
        QVERIFY(study.findCase("c002").tooth != tooth);
        window.child<QPushButton>("removeCase")->click();
        QCOMPARE(study.store().cases().size(), 1U);
    }
};

PANTOMO_TEST(BlindingTest)
#include "blinding_test.moc"
