#include "core/base/ids.h"
#include "core/features/study/study.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/storage/case_store.h"
#include "core/project/storage/report_store.h"
#include "core/stats/ratings.h"
#include "tests/support/describe.h"
#include "tests/support/ui/study_window.h"
#include "ui/common/app_context.h"
#include "ui/labels/label_import_dialog.h"
#include "ui/reports/reports_workspace.h"
#include "ui/study/study_actions.h"

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QTreeWidget>

using namespace pantomo;

/// Imports each kind of file that other tools write through the desktop's dialogs, and checks the stored result. All
/// images in `data` are generated, all identities are made up, and the labels and reports are model-written.
class InputFilesTest : public QObject {
    Q_OBJECT

    static constexpr int timeout = 30'000;

    /// The data tag is the directory under `data`, optionally followed by a space and a description.
    static Path getInputPath(const QString& name) {
        const QString directory = QString(QTest::currentDataTag()).section(' ', 0, 0);
        return test::sourcePath("tests/ui/inputs/data") / pathFromQt(directory) / pathFromQt(name);
    }

    static void addColumns() {
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("summaryText");
    }

    static void addRow(const char* tag, const QString& input, const QString& expected, const QString& summary = {}) {
        QTest::newRow(tag) << input << expected << summary;
    }

    static QString getSummaryText(const QWidget& parent) {
        QStringList rows;
        for (const QDialog* dialog : parent.findChildren<QDialog*>("importSummary"))
            for (QTreeWidgetItemIterator item(dialog->findChild<QTreeWidget*>()); *item != nullptr; ++item)
                rows << (*item)->text(0) + ' ' + (*item)->text(3);
        return rows.join('\n');
    }

    /// Such as "a.png 35 36 36:caries | b.png".
    static QString describeRadiographs(Project& project) {
        const CaseStore cases(project);
        QStringList radiographs;
        for (const RadiographRecord& record : cases.radiographs()) {
            QStringList words;
            for (const Tooth& tooth : cases.currentOutlines(record.id).value_or(Analysis()).teeth)
                words << QString::number(tooth.number);
            words.sort();
            words << test::describe(cases.labels(record.id, LabelSource::Imported).value_or(std::vector<ToothLabel>()));
            radiographs << (toQt(record.name) + ' ' + words.join(' ')).trimmed();
        }
        return radiographs.join(" | ");
    }

    void importLabelFile(const LabelImport& request) {
        startLabelImport(*context_, parent_.get(), request);
        QTRY_VERIFY_WITH_TIMEOUT(parent_->findChild<QDialog*>("classMapping") != nullptr, timeout);
        parent_->findChild<QLineEdit*>("imageDirectory")->setText(pathToQt(request.images));
        parent_->findChild<QDialog*>("classMapping")->accept();
        QTRY_VERIFY_WITH_TIMEOUT(!getSummaryText(*parent_).isEmpty(), timeout);
    }

    std::unique_ptr<test::Scratch> scratch_;
    std::unique_ptr<AppContext> context_;
    std::unique_ptr<QWidget> parent_;

private slots:
    void init() {
        scratch_ = std::make_unique<test::Scratch>();
        context_ = std::make_unique<AppContext>();
        context_->openProject(Project::openOrCreate(*scratch_ / "project"));
        parent_ = std::make_unique<QWidget>();
    }

    void cleanup() {
        parent_.reset();
        context_.reset();
    }

    void importsLabels_data() {
        addColumns();
        addRow("class-name-with-ordinal", "a.json", "a.png 11 13 14 16 17");
        addRow("coco-empty-shapes", "a.json", "a.png 35", "outside the image");
        addRow("dentex-test-labels", "a.json", "a.png 36:caries 45:caries 48:included_impacted");
        addRow("label-studio-paths", "result.json", "a41f09d2-scan.png 26 27");
        addRow("labelme-embedded-image", "a.json", "a.png 36 37");
        addRow("labelme-group-id", "a.json", "a.png 35 36 37");
        addRow("labelme-point", "a.json", "a.png 34 35 36 37 34:caries 35:caries 36:caries 37:caries");
        addRow("mirror-warning-lost", "a.json", "a.jpg 36", "mirrors this image");
        addRow("roboflow-yaml-paths prefix", "teeth-1/data.yaml", "train-1.jpg 36 37 | valid-1.jpg 36 37");
        addRow("roboflow-yaml-paths absent split", "no-test-split/data.yaml", "train-1.jpg 36 37 | valid-1.jpg 36 37",
               "../test/images");
        addRow("shape-dropped-silently", "a.json", "a.png 24 25 26");
        addRow("supernumerary-91", "labels", "a.png 31 32 33 34 41 42 43 44 | b.png 36 37 46 47", "'91'");
        addRow("yolo-without-yaml", "set/classes.txt", "a.png 35 36 37 | b.png 36 37");
    }
    void importsLabels() {
        QFETCH(QString, input);
        QFETCH(QString, expected);
        QFETCH(QString, summaryText);
        importLabelFile({getInputPath(input)});
        QCOMPARE(describeRadiographs(context_->project()), expected);
        PANTOMO_VERIFY_CONTAINS(getSummaryText(*parent_), summaryText);
    }

    void importsBoxGeometry_data() {
        addColumns();
        addRow("cvat-rotated-box", "a.json", "20 40 60 20");
        addRow("yolo-pose", "data.yaml", "140 35 20 50");
    }
    void importsBoxGeometry() {
        QFETCH(QString, input);
        QFETCH(QString, expected);
        importLabelFile({getInputPath(input)});
        const Box box = CaseStore(context_->project()).currentOutlines(1).value().teeth.at(0).mask.box();
        QCOMPARE(QString("%1 %2 %3 %4").arg(box.x).arg(box.y).arg(box.width).arg(box.height), expected);
    }

    void keepsLabelsOffNamesakes_data() {
        addColumns();
        addRow("coco-subdirectories", "a.json", "pano.png 16 | pano.png 36");
        addRow("labelme-same-base-name", "patient-b/pano.json", "pano.png | pano.png 46 46:caries");
    }
    void keepsLabelsOffNamesakes() {
        QFETCH(QString, input);
        QFETCH(QString, expected);
        const bool isCoco = exists(getInputPath("archive"));
        importRadiograph(context_->project(), getInputPath(isCoco ? "archive/p1/pano.png" : "patient-a/pano.png"));
        importLabelFile({.source = getInputPath(input), .images = isCoco ? getInputPath("archive") : Path()});
        QCOMPARE(describeRadiographs(context_->project()), expected);
    }

    void importsModelResults_data() {
        addColumns();
        addRow("results-wrong-radiograph", "predictions.json", "1.png 46 | 2.png 21 | scan_c.png");
        addRow("results-wrong-radiograph text stem", "predictions-text-stem.json", "1.png | 2.png | scan_c.png 21");
    }
    void importsModelResults() {
        QFETCH(QString, input);
        QFETCH(QString, expected);
        importLabelFile({.source = getInputPath(input), .dataSet = getInputPath("test.json")});
        QCOMPARE(describeRadiographs(context_->project()), expected);
    }

    void opensDicomFiles_data() {
        addColumns();
        addRow("corrected-patient", "first.dcm corrected.dcm", "EX-2001", "EX-2002");
        addRow("dicom-trailing-bytes", "a.dcm", "EX-0001");
        addRow("dicom-undeclared-latin1", "a.dcm", "João Conceição");
        addRow("dicom-wrong-vr", "a.dcm", "EX-0001");
        addRow("patient-id-issuer", "north.dcm south.dcm", "1001 NORTH-CLINIC | Sample Beta 1001 SOUTH-CLINIC");
    }
    void opensDicomFiles() {
        QFETCH(QString, input);
        QFETCH(QString, expected);
        QFETCH(QString, summaryText);
        std::vector<Path> files;
        for (const QString& name : input.split(' '))
            files.push_back(getInputPath(name));
        test::StudyWindow window(context_->project());
        window.open(files);
        const auto describePatients = [&] {
            QStringList patients;
            for (const RadiographRecord& record : CaseStore(context_->project()).radiographs())
                patients << toQt(record.patientName + ' ' + record.patient + ' ' + record.issuer).simplified();
            return patients.join(" | ");
        };
        QTRY_VERIFY2_WITH_TIMEOUT(describePatients().contains(expected), qPrintable(describePatients()), timeout);
        if (summaryText.isEmpty())
            return;
        QTRY_VERIFY_WITH_TIMEOUT(window.findChild<QMessageBox*>("patientConflict") != nullptr, timeout);
        const auto* question = window.child<QMessageBox>("patientConflict");
        PANTOMO_VERIFY_CONTAINS(question->text() + question->informativeText(), summaryText);
    }

    void importsReports_data() {
        addColumns();
        for (const char* name : {"reports-utf-8.csv", "reports.xlsx", "reports-windows-1252.csv", "reports-utf-16.tsv"})
            QTest::addRow("excel-saves %s", name) << name << "a 36:caries | b 21:metallic_core" << "";
        addRow("report-docx", ".",
               "alt-chunk.docx 36:caries 48:included_impacted | checkbox.docx 36:endodontic_treatment | "
               "document2.docx 36:caries | hidden.docx 48:included_impacted | placeholder.docx 48:included_impacted | "
               "struck-through.docx 48:included_impacted | "
               "table.docx 16:caries 36:endodontic_treatment 48:included_impacted | text-box.docx 36:caries");
        addRow("report-languages", ".",
               "dutch.txt unread | french.txt unread | german.txt unread | italian.txt unread | japanese.txt unread | "
               "not-assessed.txt unread | pending.txt unread",
               "another language");
        addRow("report-markup HTML", "html.csv", "a 36:caries 48:included_impacted");
        addRow("report-markup RTF", "rtf.csv", "b 36:caries");
        addRow("report-without-content cells", "reports.csv", "a 36:caries | b unread | c unread", "no finding");
        addRow("report-without-content scan", "picture-with-title.docx", "picture-with-title.docx unread");
        addRow("reports-folder-skips", "reports",
               "a.txt 36:caries | b.pdf 48:included_impacted | c.rtf 15:root_fragment");
        addRow("reports-stray-quote", "reports.csv", "", "line 2");
        addRow("universal-read-as-fdi", "r.txt",
               "r.txt 16:caries 18:included_impacted 25:root_fragment 26:caries 28:included_impacted "
               "35:endodontic_treatment 47:caries");
    }
    void importsReports() {
        QFETCH(QString, input);
        QFETCH(QString, expected);
        QFETCH(QString, summaryText);
        ReportsWorkspace workspace(*context_);
        workspace.importReports({getInputPath(input)});
        QTRY_VERIFY_WITH_TIMEOUT(context_->jobs().isIdle(), timeout);
        const ReportStore store(context_->project());
        QStringList reports;
        for (const ReportRecord& report : store.reports()) {
            const std::vector<ReportLabel> labels = store.labels(report.id);
            reports << toQt(report.name) + ' ' +
                           (report.problem.empty() ? test::describe({labels.begin(), labels.end()}) : "unread");
        }
        QCOMPARE(reports.join(" | "), expected);
        PANTOMO_VERIFY_CONTAINS(getSummaryText(workspace), summaryText);
    }

    void importsRatings_data() {
        addColumns();
        for (const char* name : {"ratings-utf-8.csv", "ratings.xlsx", "ratings-windows-1252.csv", "ratings-utf-16.tsv"})
            QTest::addRow("excel-saves %s", name) << name << "12 cases; André, Inês, João; caries" << "";
        const QString readers = " cases; Reader A, Reader B, Reader C; caries";
        addRow("ratings-extra-column sex", "sex-column.csv", "20" + readers, "sex");
        addRow("ratings-extra-column consensus", "consensus-column.csv", "20" + readers, "Consensus");
        addRow("ratings-form-export", "ratings.csv", "12" + readers, "tooth_reading_complete");
        addRow("ratings-tooth-column", "ratings.csv", "5" + readers);
        addRow("ratings-tooth-column differing", "teeth-differ.csv", "6" + readers);
    }
    void importsRatings() {
        QFETCH(QString, input);
        QFETCH(QString, expected);
        QFETCH(QString, summaryText);
        const StudyActions actions(*context_, parent_.get());
        actions.importRatings(pathToQt(getInputPath(input)), std::nullopt);
        auto* dialog = parent_->findChild<QDialog*>();
        dialog->findChild<QComboBox*>("importGroup")->setCurrentIndex(1);
        auto* condition = dialog->findChild<QComboBox*>("importCondition");
        condition->setCurrentIndex(condition->findData("caries"));
        dialog->accept();
        QTRY_VERIFY_WITH_TIMEOUT(context_->jobs().isIdle(), timeout);
        const Ratings ratings = Study(context_->project(), 1).ratings();
        QStringList readers;
        for (const Rater& rater : ratings.raters())
            readers << toQt(rater.name);
        readers.sort();
        QCOMPARE(QString("%1 cases; %2; %3")
                     .arg(ratings.cases().size())
                     .arg(readers.join(", "), toQt(joined(ratings.conditions()))),
                 expected);
        PANTOMO_VERIFY_CONTAINS(getSummaryText(*parent_), summaryText);
    }
};

PANTOMO_TEST(InputFilesTest)
#include "input_files_test.moc"
