#include "core/base/folder_walk.h"
#include "core/features/review/case_document.h"
#include "core/features/review/export/export_cases.h"
#include "core/formats/annotations/coco.h"
#include "core/imaging/radiograph.h"
#include "core/project/import/labels/quadrant_check.h"
#include "tests/support/project/sample_case.h"

using namespace pantomo;
using namespace pantomo::test;

class OutputsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<SampleProject> sample_;
    Path directory_;

    QString runExport(ExportFormat format, bool identified = false, const std::string& reader = {}) {
        return toQt(exportCases(sample_->project, {format, directory_, {1, 2}, reader, identified}, noProgress,
                                [](const std::string& cause) { throw std::runtime_error(cause); }));
    }
    std::vector<Path> findFiles(const char* pattern) const {
        return filesUnder(directory_, [&](const Path& file) {
            const QString relative = pathToQt(file.lexically_relative(directory_));
            return !relative.startsWith('.') && relative.contains(QRegularExpression(pattern));
        });
    }
    QString readText(const char* pattern) const { return toQt(readFile(findFiles(pattern).at(0), mebibyte)); }
    void changeRecord(Id radiograph, const std::function<void(RadiographRecord&)>& change) {
        RadiographRecord record = sample_->cases.radiograph(radiograph);
        change(record);
        sample_->cases.updateDetails(record);
        sample_->cases.updateImage(record);
    }

private slots:
    void init() {
        sample_ = std::make_unique<SampleProject>(2);
        directory_ = sample_->scratch / "out";
    }

    void plainExportRemovesIdentifiedFiles() {
        runExport(ExportFormat::Coco, true);
        QCOMPARE(findFiles("case").size(), 2U);
        PANTOMO_VERIFY_CONTAINS(runExport(ExportFormat::Coco), "Names and margins were left out");
        for (const Path& file : filesUnder(directory_, [](const Path& /*file*/) { return true; }))
            QVERIFY2(!(toUtf8(file.filename()) + readFile(file, mebibyte)).contains("case1"), toUtf8(file).c_str());
    }

    void reportsNeverShareDirectoryWithDeidentifiedSet() {
        runExport(ExportFormat::Coco);
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { runExport(ExportFormat::Report); }), "holds a de-identified export");
        QVERIFY(findFiles("pdf").empty());
    }

    void yoloExportFollowsNewSplits() {
        PANTOMO_VERIFY_CONTAINS(runExport(ExportFormat::YoloPolygons), "no 'val' entry");
        QVERIFY(!readText("data.yaml").contains("val:"));
        changeRecord(2, [](RadiographRecord& record) { record.split = "validation"; });
        runExport(ExportFormat::YoloBoxes);
        QCOMPARE(findFiles("/train/").size(), 2U);
        QCOMPARE(findFiles("/val/").size(), 2U);
        PANTOMO_VERIFY_CONTAINS(readText("data.yaml"), "val: images/val");

        for (const Id id : {1, 2})
            changeRecord(id, [](RadiographRecord& record) { record.patient = "P"; });
        runExport(ExportFormat::YoloBoxes);
        QCOMPARE(findFiles("/val/").size(), 4U);
    }

    void editedFileIsNotReplaced_data() {
        QTest::addColumn<ExportFormat>("format");
        QTest::newRow("teeth.json") << ExportFormat::Coco;
        QTest::newRow("labels/") << ExportFormat::YoloBoxes;
        QTest::newRow("teeth.csv") << ExportFormat::Csv;
        QTest::newRow("json") << ExportFormat::LabelMe;
        QTest::newRow("overlay") << ExportFormat::Overlay;
        QTest::newRow("pdf") << ExportFormat::Report;
    }
    void editedFileIsNotReplaced() {
        QFETCH(ExportFormat, format);
        runExport(format);
        runExport(format);
        const Path file = findFiles(QTest::currentDataTag()).at(0);
        const std::string edited = readFile(file, 16 * mebibyte) + "mine\n";
        writeFile(file, edited);
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { runExport(format); }), pathToQt(file.filename()));
        QVERIFY(readFile(file, 16 * mebibyte) == edited);
    }

    void otherProjectsExportIsNotReplaced() {
        runExport(ExportFormat::Csv);
        const QString table = readText("teeth.csv");
        SampleProject other;
        PANTOMO_VERIFY_CONTAINS(
            errorOf([&] { exportCases(other.project, {ExportFormat::Csv, directory_, {1}}, noProgress, {}); }),
            "project");
        QCOMPARE(readText("teeth.csv"), table);
    }

    void draftNeverReplacesSignedReport() {
        changeRecord(1, [](RadiographRecord& record) { record.patient = "P"; });
        CaseDocument(sample_->project, 1, "Bo").edit("verdict", [](Review& review) {
            review.verdicts[{11, "caries"}] = Verdict::Absent;
        });
        runExport(ExportFormat::Report, false, "Bo");
        QCOMPARE(findFiles("case1-.*-draft.pdf").size(), 1U);
        remove(findFiles("case1").at(0));
        CaseDocument(sample_->project, 1, "Ana").signOff();
        runExport(ExportFormat::Report, false, "Bo");
        QCOMPARE(findFiles("case1").size(), 1U);
        QVERIFY(findFiles("case1.*draft").empty());
    }

    void burnedInAnnotationWithholdsPixels() {
        changeRecord(1, [](RadiographRecord& record) { record.burnedInText = BurnedInText::Unchecked; });
        for (const auto format :
             {ExportFormat::Coco, ExportFormat::YoloBoxes, ExportFormat::LabelMe, ExportFormat::Overlay}) {
            directory_ = sample_->scratch / getExportFormatInfo(format).id;
            PANTOMO_VERIFY_CONTAINS(runExport(format), "Left out: 1");
            QCOMPARE(findFiles("png").size(), 1U);
        }
        changeRecord(1, [](RadiographRecord& record) {
            record.burnedInText = BurnedInText::Checked;
            record.maskedAreas = {sampleBox(36)};
        });
        directory_ = sample_->scratch / "masked";
        runExport(ExportFormat::Coco);
        const cv::Mat pixels = loadRadiograph(readCoco(directory_ / "teeth.json").at(0).file).pixels;
        QCOMPARE(pixels.at<std::uint16_t>(250, 720), 0);
        QVERIFY(pixels.at<std::uint16_t>(250, 770) > 0);
    }

    void mirrorCautionReachesEveryTextFormat() {
        changeRecord(1, [](RadiographRecord& record) { record.mirrored = true; });
        for (const auto format :
             {ExportFormat::Coco, ExportFormat::YoloBoxes, ExportFormat::LabelMe, ExportFormat::Csv}) {
            directory_ = sample_->scratch / getExportFormatInfo(format).id;
            PANTOMO_VERIFY_CONTAINS(runExport(format), toQt(mirroredWarning()));
            QCOMPARE(
                std::ranges::count_if(findFiles("json|yaml|csv"),
                                      [](const Path& file) { return readFile(file, mebibyte).contains("mirrored"); }),
                1);
        }
    }

    void unconfirmedQuadrantsStayOutOfTrainingSets() {
        addNumberingDoubt(sample_->project, 1, sample_->cases.layers(1).back().id, {false, true});
        runExport(ExportFormat::YoloBoxes);
        QCOMPARE(findFiles("png").size(), 1U);
        runExport(ExportFormat::Coco);
        QCOMPARE(readCoco(directory_ / "teeth.json").size(), 1U);
    }

    void tableListsLabelsWithoutOutline() {
        sample_->cases.saveLabels(1, LabelSource::Imported, "set", {{46, "caries"}});
        runExport(ExportFormat::Csv);
        QVERIFY(readText("teeth.csv").contains(QRegularExpression(",46,natural,,+imported")));
    }
};

PANTOMO_TEST(OutputsTest)
#include "outputs_test.moc"
