#include "core/features/agreement/precision.h"
#include "core/features/study/lock.h"
#include "core/features/study/package.h"
#include "tests/support/ui/study_window.h"
#include "ui/charts/table_view.h"
#include "ui/common/form_dialog.h"
#include "ui/study/package_window.h"
#include "ui/study/study_actions.h"
#include "ui/study/study_wizard.h"
#include "ui/viewer/crop_view.h"

#include <QAbstractButton>
#include <QListWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

using namespace pantomo;

class LabellingTest : public QObject {
    Q_OBJECT

    static std::string saved(const Study& study, std::size_t position) {
        return encodeAnswers(ProjectReading(study, study.readerNamed("Ana").id).tasks()[position].answers);
    }

private slots:
    void wizardCreatesAStudy() {
        test::StudyFixture fixture;
        test::StudyWindow window(fixture.project, "study");
        window.trigger("newStudy");
        auto* wizard = window.child<StudyWizard>("studyWizard");
        window.child<QListWidget>("conditions")->item(0)->setCheckState(Qt::Unchecked);
        wizard->next();
        window.child<QSpinBox>("falseNegatives")->setValue(1);
        wizard->next();
        wizard->next();
        window.child<QPlainTextEdit>("experts")->setPlainText("Ana\n Bo \n\nCy");
        window.child<QPlainTextEdit>("students")->setPlainText("Di\nDi");
        wizard->next();
        PANTOMO_VERIFY_CONTAINS(window.text("problem"), "passphrase"); // the lock is the default
        for (const char* field : {"passphrase", "passphraseAgain"})
            window.child<QLineEdit>(field)->setText("secret");
        wizard->next();
        wizard->next();
        QTRY_VERIFY_WITH_TIMEOUT(!wizard->isWorking(), 60000);
        PANTOMO_VERIFY_CONTAINS(window.child<QPlainTextEdit>("summary")->toPlainText(), "drawn for: Caries");
        PANTOMO_VERIFY_CONTAINS(toQt(window.child<ResultTableView>("precisionTable")->table().plainText()), "± 0.");

        wizard->accept();
        QTRY_VERIFY_WITH_TIMEOUT(window.text("problem").contains("reader 'Di'"), 60000);
        QVERIFY(StudyStore::all(fixture.project).empty());
        window.child<QPlainTextEdit>("students")->setPlainText("Di");
        wizard->accept();
        QTRY_COMPARE_WITH_TIMEOUT(window.child<ResultTableView>("readers")->table().rows().size(), 4U, 60000);
        const Study study = Study::named(fixture.project, "Study 1");
        QVERIFY(isLocked(study));
        QCOMPARE(study.protocol().sampling.falseNegatives, 1);
        QCOMPARE(study.protocol().conditions.front().key, "2"); // it has not moved up
    }

    void wizardTakesPickedTeeth() {
        test::StudyFixture fixture(1);
        test::StudyWindow window(fixture.project, "study");
        window.trigger("newStudy");
        window.child<QComboBox>("samplingMethod")->setCurrentIndex(static_cast<int>(SamplingMethod::HandPicked));
        QTreeWidgetItem* radiograph = window.child<QTreeWidget>("toothPicker")->topLevelItem(0);
        radiograph->setExpanded(true);
        radiograph->child(1)->setCheckState(0, Qt::Checked);
        window.child<StudyWizard>("studyWizard")->accept();
        QTRY_VERIFY_WITH_TIMEOUT(!StudyStore::all(fixture.project).empty(), 60000);
        QCOMPARE(Study::named(fixture.project, "").store().cases().at(0).tooth, 12);
    }

    void previewListsAndReplacesWholeRadiographs() {
        test::StudyFixture fixture(4);
        StudyDesign design = fixture.design();
        design.protocol.caseUnit = CaseUnit::Radiograph;
        design.protocol.sampling.randomCases = 2;
        fixture.create(design);
        test::StudyWindow window(fixture.project, "study");
        window.trigger("previewCases");
        const auto* list = window.child<QListWidget>("previewCases");
        QCOMPARE(list->count(), 2);
        window.child<QPushButton>("replaceCase")->click();
        QTRY_COMPARE_WITH_TIMEOUT(list->currentItem()->text(), "c065 – c096", 60000);
    }

    void previewReplacesPickedTooth() {
        test::StudyFixture fixture(1);
        StudyDesign design = fixture.design(SamplingMethod::HandPicked);
        design.picks = {{1, 36}};
        const Study study = fixture.create(design);
        test::StudyWindow window(fixture.project, "study");
        window.trigger("previewCases");
        window.child<QPushButton>("replaceCase")->click();
        auto* tree = window.child<QTreeWidget>("toothPicker");
        tree->topLevelItem(0)->setExpanded(true);
        tree->setCurrentItem(tree->topLevelItem(0)->child(2));
        QTRY_VERIFY_WITH_TIMEOUT(!window.child<CropView>("pickedCrop")->image().empty(), 60000);
        qobject_cast<QDialog*>(tree->window())->accept();
        QTRY_COMPARE_WITH_TIMEOUT(study.findCase("c001").tooth, 13, 60000);
    }

    void keysRecordAnswers() {
        test::StudyFixture fixture;
        const Study study = fixture.create(fixture.design());
        test::StudyWindow window(fixture.project, "study");
        window.trigger("startReading");
        QVERIFY(window.menuBar()->actions().isEmpty());
        QCOMPARE(window.size(), QSize(1366, 700));

        window.type("1e\n\n\n"); // more Enters must not record healthy teeth
        QCOMPARE(saved(study, 0), "1000000000001");
        QCOMPARE(window.text("caseLabel"), "Case 2 of 12");
        PANTOMO_VERIFY_CONTAINS(window.text("readingMessage"), "Nothing is marked");
        window.type("3n\nn2x\n");
        QCOMPARE(saved(study, 1), "0000000000000");
        QCOMPARE(saved(study, 2), "?????????????");
        QCOMPARE(saved(study, 3), "");

        window.type("\b");
        QVERIFY(window.child<QAbstractButton>("cannotAssess")->isChecked());
        window.type("0\n");
        QCOMPARE(saved(study, 2), "0000000001000");
        QCOMPARE(window.text("caseLabel"), "Case 4 of 12");
        PANTOMO_VERIFY_CONTAINS(window.text("timeLeft"), "min left");
        QTRY_VERIFY_WITH_TIMEOUT(!window.child<QLabel>("example")->pixmap().isNull(), 30000);
        QTest::keyClick(window.focusWidget(), Qt::Key_Escape);
        QVERIFY(!window.menuBar()->actions().isEmpty());
    }

    void staysOnACaseThatWasNotSaved() {
        test::StudyFixture fixture;
        Study study = fixture.create(fixture.design());
        test::StudyWindow window(fixture.project, "study");
        window.trigger("startReading");
        study.setClosed(true);
        window.type("1\n");
        PANTOMO_VERIFY_CONTAINS(window.text("readingMessage"), "not saved");
        QCOMPARE(window.text("caseLabel"), "Case 1 of 12");
        study.setClosed(false);
        window.type("\n");
        QCOMPARE(saved(study, 0), "1000000000000");
    }

    void practiceGivesFeedback() {
        test::StudyFixture fixture;
        StudyDesign design = fixture.design();
        design.protocol.practice = 1;
        fixture.create(design);
        test::StudyWindow window(fixture.project, "study");
        window.trigger("startReading");
        window.type("n\n");
        QCOMPARE(window.text("caseLabel"), "Practice 1 of 1");
        PANTOMO_VERIFY_CONTAINS(window.text("readingMessage"), "You differ from the labels. They show: ");
        window.type("\n");
        QCOMPARE(window.text("caseLabel"), "Case 1 of 12");
    }

    void aRestartLeadsBackToTheLockedCase() {
        test::StudyFixture fixture;
        StudyDesign design = fixture.design();
        design.passphrase = "secret";
        test::StudyFixture::simulate(fixture.create(design), "Bo");
        {
            test::StudyWindow first(fixture.project, "study");
            first.trigger("startReading");
            first.type("n\nn\n");
        }
        test::StudyWindow window(fixture.project);
        QCOMPARE(window.text("caseLabel"), "Case 3 of 12");
        QTest::keyClick(window.focusWidget(), Qt::Key_3, Qt::ControlModifier);
        for (const QWidget* widget : window.findChildren<QWidget*>()) {
            const QString shown = widget->property("text").toString() + widget->toolTip() + widget->accessibleName();
            QVERIFY2(!widget->isVisible() || !shown.contains(QRegularExpression("CANARY|\\bBo\\b|MCC")),
                     qPrintable(shown));
        }
        QTest::keyClick(window.focusWidget(), Qt::Key_Escape);
        window.child<QLineEdit>("passphrase")->setText("wrong");
        window.findChild<FormDialog*>()->accept();
        QVERIFY(window.child("readingScreen")->isVisible());
        window.child<QLineEdit>("passphrase")->setText("secret");
        window.findChild<FormDialog*>()->accept();
        QVERIFY(window.child("readers")->isVisible());
        QVERIFY(!activeReader(fixture.project));
    }

    void dialogsImportRatingsAndSettleConflicts() {
        test::StudyFixture fixture;
        const Study study = fixture.create(fixture.design());
        AppContext context;
        context.openProject(Project::open(fixture.project.folder()));
        QWidget parent;
        const StudyActions actions(context, &parent);
        const auto importRow = [&](const std::string& row) {
            writeFile(fixture.scratch / "r.csv", "case,reader,Metallic core\n" + row);
            actions.importRatings(pathToQt(fixture.scratch / "r.csv"), study);
            FormDialog* dialog = parent.findChildren<FormDialog*>().last();
            dialog->findChild<QComboBox*>("importTarget")->setCurrentIndex(1);
            dialog->findChild<QComboBox*>("importGroup")->setCurrentIndex(1);
            dialog->accept();
        };
        const auto stored = [&] { return study.ratings().answers(2, 5)[0]; };
        importRow("c001,Ana,1\n");
        QTRY_COMPARE_WITH_TIMEOUT(stored(), Answer::Present, 30000);
        importRow("c001,Ana,0\n");
        QTRY_VERIFY_WITH_TIMEOUT(parent.findChild<QMessageBox*>() != nullptr, 30000);
        QCOMPARE(stored(), Answer::Present);
        auto* box = parent.findChild<QMessageBox*>();
        for (QAbstractButton* button : box->buttons())
            if (box->buttonRole(button) == QMessageBox::AcceptRole)
                button->click();
        QTRY_COMPARE_WITH_TIMEOUT(stored(), Answer::Absent, 30000);

        actions.amend(study);
        FormDialog* dialog = parent.findChildren<FormDialog*>().last();
        dialog->findChild<QSpinBox*>("quorum")->setValue(3);
        dialog->accept();
        PANTOMO_VERIFY_CONTAINS(dialog->findChild<QLabel*>("problem")->text(), "needs a reason");
        dialog->findChild<QLineEdit*>("reason")->setText("a typing error");
        dialog->accept();
        QCOMPARE(study.protocol().plan.quorum, 3);
    }

    void aPackageIsReadWithoutAProject() {
        test::StudyFixture fixture;
        Study study = fixture.create(fixture.design());
        const Path file = fixture.scratch / "ana.pantomo-reader";
        writePackage(study, study.readerNamed("Ana").id, file);
        const std::unique_ptr<QWidget> screen(openReaderPackage(file));
        QTest::keyClicks(screen.get(), "2\r");
        QCOMPARE(mergePackage(fixture.project, file).added, 1);
        QCOMPARE(saved(study, 0), "0100000000000");
    }

    void anImportedAnswerIsNotFlattenedByPassingOverIt() {
        test::StudyFixture fixture;
        Study study = fixture.create(fixture.design());
        const Id ana = study.readerNamed("Ana").id;
        study.record({Response{ana, study.store().tasks(ana).at(0).studyCase, false, decodeAnswers("0?10000000000")}});
        test::StudyWindow window(fixture.project, "study");
        window.trigger("startReading");
        window.type("\b\n");
        QCOMPARE(window.text("caseLabel"), "Case 2 of 12");
        QCOMPARE(saved(study, 0), "0?10000000000");
    }

    void failuresWaitUntilTheReaderHasLeft() {
        test::StudyFixture fixture;
        fixture.create(fixture.design());
        test::StudyWindow window(fixture.project, "study");
        window.trigger("startReading");
        window.context().showError("CANARY.dcm: the file is empty");
        QVERIFY(window.errors().isEmpty());
        QTest::keyClick(window.focusWidget(), Qt::Key_Escape);
        QCOMPARE(window.errors(), {"CANARY.dcm: the file is empty"});
    }
};

PANTOMO_TEST(LabellingTest)
#include "labelling_test.moc"
