#include "core/project/storage/blind_outlining.h"
#include "core/project/storage/numbering_doubts.h"
#include "tests/core/project/import/labels/label_fixture.h"
#include "tests/support/ui/review_window.h"
#include "ui/charts/table_view.h"
#include "ui/labels/label_import_dialog.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QTableWidget>
#include <QTreeWidget>

using namespace pantomo;
using namespace pantomo::test;

class DialogsTest : public QObject {
    Q_OBJECT

    static bool hasChild(ReviewWindow& window, const char* name) {
        return window.workspace().findChild<QDialog*>(name) != nullptr;
    }

    /// Saves an image of the dialog if PANTOMO_SCREENSHOTS names a directory.
    static void saveScreenshot(QWidget& dialog) {
        if (const QString directory = qEnvironmentVariable("PANTOMO_SCREENSHOTS"); !directory.isEmpty())
            dialog.grab().save(directory + '/' + dialog.objectName() + ".png");
    }

private slots:
    void importMapsClassesAndSwapsQuadrants() {
        ReviewWindow window;
        const Path file = window.sample.scratch / "labels.json";
        writeFile(file,
                  nlohmann::json{
                      {"imagePath", "case1.png"},
                      {"shapes",
                       {LabelFixture::makeShape("34", sampleBox(44)), LabelFixture::makeShape("35", sampleBox(45)),
                        LabelFixture::makeShape("47", sampleBox(37)), LabelFixture::makeShape("cyst", sampleBox(45))}}}
                      .dump());
        startLabelImport(window.context, &window.workspace(), {file});
        QTRY_VERIFY(hasChild(window, "classMapping"));
        auto& table = window.child<QTableWidget>("classes");
        QCOMPARE(table.item(0, 0)->text() + table.item(0, 1)->text(), "cyst1");
        table.editItem(table.item(0, 2));
        QTest::keyClicks(table.findChild<QComboBox*>(), "A new");
        saveScreenshot(window.child<QDialog>("classMapping"));
        window.child<QDialog>("classMapping").accept();

        QTRY_VERIFY(hasChild(window, "importSummary"));
        saveScreenshot(window.child<QDialog>("importSummary"));
        window.child<QDialog>("importSummary").reject();
        QTRY_VERIFY(hasChild(window, "quadrants"));
        saveScreenshot(window.child<QDialog>("quadrants"));
        window.child<QComboBox>("quadrantDecision").setCurrentIndex(0);
        window.child<QDialog>("quadrants").accept();
        QTRY_VERIFY(!hasUnconfirmedNumbering(window.sample.project, 1));
        QTRY_VERIFY(window.document().label({45, "cyst"}, LabelSource::Imported) != nullptr);
        QCOMPARE(window.errors, QStringList());
    }

    void conditionIsAddedAndRenamed() {
        ReviewWindow window;
        window.child<QAction>("editConditions").trigger();
        for (const auto& [button, name] : {std::pair("addCondition", "Cyst"), {"editCondition", "Radicular cyst"}}) {
            window.child<QPushButton>(button).click();
            window.child<QLineEdit>("conditionName").setText(name);
            saveScreenshot(window.child<QDialog>("conditionForm"));
            window.child<QDialog>("conditionForm").accept();
            QTRY_VERIFY(!hasChild(window, "conditionForm"));
            QCOMPARE(window.session().conditionName("cyst"), name);
        }
        saveScreenshot(window.child<QDialog>("conditions"));
    }

    void exportOffersSeparateDirectories() {
        ReviewWindow window;
        window.child<QAction>("export").trigger();
        const auto& directory = window.child<QLineEdit>("exportFolder");
        QVERIFY(directory.text().endsWith("/identified/report"));
        window.child<QComboBox>("exportFormat").setCurrentText("COCO data set");
        QVERIFY(directory.text().endsWith("/de-identified/coco"));
        window.child<QCheckBox>("exportIdentified").setChecked(true);
        QVERIFY(directory.text().endsWith("/identified/coco"));
    }

    void blindAnnotatorsReachConsensus() {
        ReviewWindow window;
        setBlindStart(window.sample.project, BlindStart::Model);
        CaseDocument(window.sample.project, 1, "Bo").edit("outline", [](Review& review) {
            review.teeth[36] = filled({705, 210, 40, 80});
            review.fields[field::outlinesFinished] = "1";
        });
        window.context.notifyChanged();
        QVERIFY(!window.child<QAction>("export").isEnabled());
        window.child<QAction>("finishOutlines").trigger();
        QVERIFY(window.saved().teeth.at(36) == filled(sampleBox(36)));

        window.child<QAction>("outlineAgreement").trigger();
        QTRY_VERIFY(window.child<QPushButton>("saveConsensus").isEnabled());
        const ResultTable& table =
            qobject_cast<ResultTableView*>(window.child<QTabWidget>("outlineTables").widget(0))->table();
        QCOMPARE(table.rows().at(0).cells.at(3).text, "0.993");
        saveScreenshot(window.child<QDialog>("outlineAgreement"));
        window.child<QPushButton>("saveConsensus").click();
        QTRY_VERIFY(hasChild(window, "importSummary"));
        QCOMPARE(ReviewStore(window.sample.project).lastToOutline(1), "(consensus)");
    }

    void commandLineCoversSameActions() {
        LabelFixture fixture;
        const QString project = pathToQt(fixture.project.folder());
        QCOMPARE(
            runCli({"conditions", "add", project, "Radicular cyst", "--aliases", "kist", "--colour", "FF0000"}).output,
            "radicular_cyst\n");
        QCOMPARE(runCli({"conditions", "edit", project, "radicular_cyst", "--name", "Cyst"}).status, 0);
        PANTOMO_VERIFY_CONTAINS(runCli({"conditions", "list", project}).output,
                                "radicular_cyst,Cyst,O,#FF0000,1,,kist,");
        const QString table = pathToQt(fixture.writeText("map.csv", "class,meaning\nbrace,skip\n"));
        for (const char* name : {"first.json", "second.json"}) {
            const QString file = pathToQt(fixture.writeLabelMe({LabelFixture::makeShape("3", sampleBox(36)),
                                                                LabelFixture::makeShape("4", sampleBox(26)),
                                                                LabelFixture::makeShape("brace", sampleBox(11))},
                                                               name));
            QCOMPARE(runCli({"import-labels", project, file}).status, 1);
            PANTOMO_VERIFY_CONTAINS(
                runCli({"import-labels", project, file, "--list-classes", "--numbering", "universal"}).output,
                "3,1,16");
            PANTOMO_VERIFY_CONTAINS(
                runCli({"import-labels", project, file, "--classes", table, "--numbering", "universal"}).output,
                "mapped to skip");
        }
        QCOMPARE(runCli({"quadrants", project, "--swap"}).status, 1);
        const auto agreement =
            nlohmann::json::parse(runCli({"outlines", "agreement", project, "--json"}).output.toStdString());
        QCOMPARE(agreement["overall"]["numbering_kappa"]["value"].get<double>(), 1.0);
        QCOMPARE(runCli({"outlines", "consensus", project, "--method", "staple"}).status, 0);
    }
};

PANTOMO_TEST(DialogsTest)
#include "dialogs_test.moc"
