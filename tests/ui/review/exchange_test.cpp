#include "core/domain/tooth_matching.h"
#include "core/features/review/case_document.h"
#include "core/features/review/export/export_cases.h"
#include "core/features/review/tooth_edits.h"
#include "core/formats/annotations/annotation_format.h"
#include "core/formats/annotations/class_names.h"
#include "core/formats/tables/csv.h"
#include "core/imaging/dicom/read/dicom_file.h"
#include "core/imaging/mask_image.h"
#include "core/imaging/radiograph.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/import/labels/import_labels.h"
#include "core/project/labels/label_resolver.h"
#include "tests/support/ui/review_window.h"

#include <QComboBox>
#include <QLineEdit>
#include <dcmtk/dcmdata/dcdatset.h>
#include <format>

using namespace pantomo;
using namespace pantomo::test;

namespace {

/// Two parts, one of which has a hole.
Mask awkwardMask() {
    const Box box = sampleBox(36);
    return edits::stroked(united(filled(box), filled({box.x + 3, 340, 9, 7})), {box.x + 20.0, 250}, {box.x + 22.0, 270},
                          6, false, {900, 400});
}

std::vector<Path> filesIn(const Path& folder, std::string_view ending = {}) {
    std::vector<Path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
        if (entry.is_regular_file() && toUtf8(entry.path()).ends_with(ending) &&
            !toUtf8(entry.path()).contains(outputManifestDirectory))
            files.push_back(entry.path());
    return files;
}

} // namespace

class ExchangeTest : public QObject {
    Q_OBJECT

    Path exported(ExportFormat format, bool identified = false) {
        Path folder = sample_->scratch / ("out" + std::to_string(++exports_));
        exportCases(sample_->project, {format, folder, {1}, "", identified}, noProgress,
                    [](const std::string& cause) { QFAIL(cause.c_str()); });
        return folder;
    }
    /// Returns the failures, then the summary.
    QString import(Project& project, const LabelImport& request) {
        std::string text;
        const std::string summary =
            formatLabelSummary(importLabels(project, request, readLabelledSet(request.source, request.dataSet),
                                            noProgress, [&](const std::string& cause) { text += cause + '\n'; }));
        return toQt(text + summary);
    }
    Path write(std::string_view name, std::string_view text) {
        Path file = sample_->scratch / name;
        create_directories(file.parent_path());
        writeFile(file, text);
        return file;
    }
    Analysis newestLayer() { return sample_->cases.layerTeeth(sample_->cases.layers(1).back().id); }
    std::vector<ToothLabel> labels() { return sample_->cases.labels(1, LabelSource::Imported).value(); }

    std::unique_ptr<SampleProject> sample_;
    int exports_ = 0;
    const std::string imageEntry = R"("images": [{"id": 7, "file_name": "case1.png", "width": 900, "height": 400}])";

private slots:
    void init() {
        sample_ = std::make_unique<SampleProject>();
        RadiographRecord record = sample_->cases.radiograph(1);
        record.patient = "CANARY-1";
        record.patientName = "CANARY Não";
        sample_->cases.updateDetails(record);
        CaseDocument(sample_->project, 1, "Ana").edit("correct", [](Review& review) {
            review.teeth[36] = awkwardMask();
            review.teeth[246] = filled(sampleBox(46));
            review.verdicts = {{{36, "caries"}, Verdict::Present}, {{18, missingTooth}, Verdict::Present}};
        });
    }

    void dataSetsComeBackIntoAnotherProject() {
        const Analysis original = *sample_->cases.currentOutlines(1);
        for (const auto format :
             {ExportFormat::Coco, ExportFormat::YoloPolygons, ExportFormat::YoloBoxes, ExportFormat::LabelMe}) {
            const Scratch scratch;
            Project other = Project::openOrCreate(scratch / "other");
            QVERIFY(import(other, {exported(format)}).startsWith("Radiographs: 1. Teeth: 31."));
            const Analysis back = *CaseStore(other).currentOutlines(1);
            for (const Tooth& tooth : original.teeth) {
                const Mask& mask = findTooth(back, tooth.number)->mask;
                if (format == ExportFormat::LabelMe)
                    QVERIFY(intersectionOverUnion(mask, tooth.mask) > 0.9);
                else
                    QVERIFY(mask == (format == ExportFormat::YoloBoxes ? filled(tooth.mask.box()) : tooth.mask));
            }
            if (format == ExportFormat::Coco || format == ExportFormat::LabelMe) {
                QVERIFY(CaseStore(other).labels(1, LabelSource::Imported) == std::vector<ToothLabel>({{36, "caries"}}));
                QVERIFY(
                    !loadSourceLabels(other, 1, LabelSource::Imported).getAnswer(37, "caries")); // nobody reviewed it
            }
        }
    }

    void ownExportFindsItsRadiographAgain() {
        import(sample_->project, {exported(ExportFormat::LabelMe)});
        QCOMPARE(sample_->cases.radiographs().size(), 1U);
        QVERIFY(findTooth(*sample_->cases.currentTeeth(1), 36)->mask == awkwardMask());
    }

    void researchExportsNameNobodyAndHaveNoMargin() {
        for (const ExportFormatInfo& info : exportFormats()) {
            for (const Path& file : info.clinical ? std::vector<Path>() : filesIn(exported(info.format))) {
                const std::string all = toUtf8(file) + readFile(file, 16 * mebibyte);
                QVERIFY2(!all.contains("CANARY") && !all.contains("case1"), toUtf8(file).c_str());
            }
        }
        CaseDocument(sample_->project, 1, "Ana").edit("one", [](Review& review) {
            review.teeth = {{11, filled(sampleBox(11))}};
        });
        const auto farTooth = [this](bool identified) {
            return loadRadiograph(filesIn(exported(ExportFormat::LabelMe, identified), ".png").at(0))
                .pixels.at<std::uint8_t>(300, 70);
        };
        QCOMPARE(farTooth(false), 0);
        QCOMPARE(farTooth(true), 255);
    }

    void syntheticProjectSaysSoInEveryFile() {
        sample_->project.markSynthetic();
        for (const ExportFormatInfo& info : exportFormats())
            for (const Path& file : filesIn(exported(info.format)))
                QVERIFY2(toUtf8(file.filename()).starts_with("synthetic-") ||
                             toQt(readFile(file, mebibyte)).contains("synthetic", Qt::CaseInsensitive),
                         toUtf8(file).c_str());
    }

    void tableKeepsNotAssessedApartFromAbsent() {
        TableReader table(exported(ExportFormat::Csv) / "teeth.csv", {{"tooth"}});
        std::map<std::string, std::string> rows;
        while (table.next())
            for (const char* column :
                 {"kind", "caries_probability", "caries_predicted", "caries_verdict", "metallic_core_predicted"})
                rows[std::string(table.cell(table.column({"tooth"})))] +=
                    std::string(table.cell(table.column({column}))) + "|";
        QCOMPARE(rows["36"], "natural|0.82|1|present||");
        QCOMPARE(rows["35"], "natural|0.02|0|||");
        QCOMPARE(rows["46"], "implant|||||");
        QCOMPARE(rows["18"], "missing|||||");
    }

    void segmentationRefersToItsImageAndInventsNoGeometry() {
        const Path folder = exported(ExportFormat::DicomSeg);
        const Path imageFile = filesIn(folder, "-image.dcm").at(0);
        QCOMPARE(loadRadiograph(imageFile).exposure.patientName, "CANARY Não");
        const auto image = dicom::parse(readFile(imageFile, mebibyte));
        const auto segmentation = dicom::parse(readFile(filesIn(folder, "-seg.dcm").at(0), 16 * mebibyte));
        DcmDataset& data = *segmentation->getDataset();
        OFString referred;
        data.findAndGetOFString(DCM_ReferencedSOPInstanceUID, referred, 0, true);
        QCOMPARE(std::string(referred.c_str()), dicom::text(*image->getDataset(), DCM_SOPInstanceUID));
        for (const DcmTagKey& tag : {DCM_FrameOfReferenceUID, DCM_ImagePositionPatient, DCM_PixelSpacing})
            QVERIFY(!data.tagExists(tag, true));
        const Uint8* bits = nullptr;
        data.findAndGetUint8Array(DCM_PixelData, bits);
        const Analysis teeth = *sample_->cases.currentOutlines(1);
        const auto frame = findTooth(teeth, 36) - teeth.teeth.data();
        QVERIFY(awkwardMask() == maskWhere({0, 0, 900, 400}, [&](int x, int y) {
                    const auto bit = (frame * 400 + y) * 900 + x;
                    return (bits[bit / 8] >> bit % 8 & 1) != 0;
                }));
    }

    void reportIsWrappedAsDicom() {
        CaseDocument(sample_->project, 1, "Ana").signOff();
        const auto object =
            dicom::parse(readFile(filesIn(exported(ExportFormat::DicomPdf), "-report.dcm").at(0), 16 * mebibyte));
        QCOMPARE(dicom::text(*object->getDataset(), DCM_VerificationFlag), "VERIFIED");
        QCOMPARE(dicom::text(*object->getDataset(), DCM_PatientID), "CANARY-1");
        const Uint8* bytes = nullptr;
        object->getDataset()->findAndGetUint8Array(DCM_EncapsulatedDocument, bytes);
        QCOMPARE(std::string(bytes, bytes + 5), "%PDF-");
    }

    void cocoToothOfTwoPolygonsAndPlainRuns() {
        import(sample_->project, {write("set.json", "{" + imageEntry + R"(,
            "categories": [{"id": 1, "name": "tooth-11"}, {"id": 2, "name": 12}], "annotations": [
            {"image_id": 7, "category_id": 1, "segmentation": [[0,0,4,0,4,4,0,4], [10,0,12,0,12,2,10,2]]},
            {"image_id": "7", "category_id": 2, "segmentation": {"size": [400, 900], "counts": [801, 3, 359196]}}]})")});
        QVERIFY(findTooth(newestLayer(), 11)->mask == united(filled({0, 0, 4, 4}), filled({10, 0, 2, 2})));
        QVERIFY(findTooth(newestLayer(), 12)->mask == filled({2, 1, 1, 3}));
    }

    void dentexDiseasesAreLabelsAndLeaveTheOtherTeeth() {
        const QString summary = import(sample_->project, {write("dentex.json", "{" + imageEntry + R"(,
            "categories_1": [{"id": 2, "name": 3}], "categories_2": [{"id": 7, "name": "8"}],
            "categories_3": [{"id": 0, "name": "Impacted"}, {"id": 3, "name": "Deep Caries"}], "annotations": [
            {"image_id": 7, "category_id_1": 2, "category_id_2": 7, "category_id_3": 0, "bbox": [805, 210, 40, 120]},
            {"image_id": 7, "category_id_1": 2, "category_id_2": 7, "category_id_3": 3, "bbox": [805, 210, 40, 120]}]})")});
        QCOMPARE(summary, "Radiographs: 1. Teeth: 1. Findings: 2.");
        QVERIFY(labels() == std::vector<ToothLabel>({{38, "caries"}, {38, "included_impacted"}}));
        QCOMPARE(std::ranges::count(sample_->cases.layers(1), LayerKind::ImportedTeeth, &Layer::kind), 0);
    }

    void outsideResultsGiveEachNumberOnce() {
        const Path dataSet = write("set.json", "{" + imageEntry + R"(, "categories": [{"id": 1, "name": "36"},
            {"id": 2, "name": "37"}, {"id": 3, "name": "38"}, {"id": 4, "name": "Caries"}]})");
        const Path results = write("htc.json", R"([
            {"image_id": 7, "category_id": 1, "score": 0.7, "bbox": [755, 210, 40, 120]},
            {"image_id": 7, "category_id": 1, "score": 0.9, "bbox": [705, 210, 40, 120]},
            {"image_id": 7, "category_id": 2, "score": 0.6, "bbox": [706, 210, 40, 120]},
            {"image_id": 7, "category_id": 3, "score": 0.1, "bbox": [805, 210, 40, 120]},
            {"image_id": 7, "category_id": 4, "score": 0.25, "bbox": [710, 215, 9, 9]}])");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { import(sample_->project, {results}); }), "also give the COCO data set");
        import(sample_->project, {results, dataSet, {}, "HTC"});
        QVERIFY(newestLayer().teeth.size() == 1 && newestLayer().teeth[0].mask == filled(sampleBox(36)));
        const CaseDocument document(sample_->project, 1, "Ana");
        QCOMPARE(findTooth(document.teeth(), 36)->prediction("caries")->probability, 0.25);
        QCOMPARE(document.predictorOf("caries"), "HTC");
        QCOMPARE(document.predictorOf("included_impacted"), "sample-1");
    }

    void yoloClassesAreMappedByNameAndBadRowsNamed() {
        create_directories(sample_->scratch / "set/train/images");
        copy(sample_->scratch / "case1.png", sample_->scratch / "set/train/images/a.png");
        const Path yaml =
            write("set/data.yaml", "train: ../train/images\nnames: ['Bracket', 'Periapical_Lesion', 'Canine (13)']");
        write("set/train/labels/a.txt", "2 0.5 0.5 0.1 0.1\n\n2 0.1 0.1 0.2 0.1 0.2\n");
        PANTOMO_VERIFY_CONTAINS(import(sample_->project, {yaml}), "a.txt, line 3");
        write("set/train/labels/a.txt", "2 0.5 0.5 0.1 0.1\r\n");
        import(sample_->project, {yaml});
        QVERIFY(findTooth(sample_->cases.layerTeeth(3), 13)->mask == filled({405, 180, 90, 40}));

        write("set/train/labels/a.txt", "1 0.583 0.85 0.02 0.04\n1 0.5 0.02 0.01 0.01\n0 0.5 0.5 0.1 0.1\n");
        const QString summary = import(sample_->project, {yaml});
        QVERIFY(labels() == std::vector<ToothLabel>({{32, "periapical_rarefaction"}}));
        PANTOMO_VERIFY_CONTAINS(summary, "1 - the finding lies near no tooth");
        PANTOMO_VERIFY_CONTAINS(summary, "1 - the class 'Bracket' is not mapped");
    }

    void universalNumbersAreNotTakenForFdi() {
        const Path file = write(
            "set.json", "{" + imageEntry +
                            R"(, "annotations": [], "categories": [{"id": 1, "name": "9"}, {"id": 2, "name": "11"}]})");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { import(sample_->project, {file}); }), "'9' is not an FDI tooth number");
    }

    void commandLineListsAndExports() {
        const QString project = pathToQt(sample_->project.folder());
        PANTOMO_VERIFY_CONTAINS(runCli({"list", project, "--finding", "caries"}).output,
                                "1,case1.png,CANARY-1,,in-progress,");
        QCOMPARE(runCli({"export", project, "report", pathToQt(sample_->scratch / "pdf")}).status, 0);
        QVERIFY(readFile(filesIn(sample_->scratch / "pdf").at(0), 16 * mebibyte).starts_with("%PDF-"));
        QCOMPARE(runCli({"export", project, "word", "out"}).status, 2);
        const Outcome broken = runCli({"import-labels", project, pathToQt(write("cut.json", "{\"images\": ["))});
        QCOMPARE(broken.status, 1);
        PANTOMO_VERIFY_CONTAINS(broken.errors, "cut.json: this is not valid JSON");
    }

    void desktopExportsInTheBackground() {
        ReviewWindow window;
        window.press("Ctrl+E");
        window.child<QComboBox>("exportFormat").setCurrentText("COCO data set");
        window.child<QLineEdit>("exportFolder").setText(pathToQt(window.sample.scratch / "out"));
        window.press("Return");
        QTRY_VERIFY(window.status.startsWith("Radiographs written"));
        QVERIFY(exists(window.sample.scratch / "out/teeth.json"));
    }

    void aSecondImportKeepsTheConditionsThatItDoesNotCover() {
        const auto importOne = [&](const char* name, int tooth) {
            const Box box = sampleBox(tooth);
            import(
                sample_->project,
                {write(
                    "set.json",
                    std::format(
                        R"({{{}, "categories": [{{"id": 1, "name": "{}"}}], "annotations": [{{"image_id": 7, "category_id": 1, "bbox": [{}, {}, 40, 120]}}]}})",
                        imageEntry, name, box.x, box.y))});
        };
        importOne("Caries", 16);
        importOne("Impacted", 38);
        QVERIFY(labels() == std::vector<ToothLabel>({{16, "caries"}, {38, "included_impacted"}}));
        QCOMPARE(loadSourceLabels(sample_->project, 1, LabelSource::Imported).getAnswer(17, "caries"), false);
        importOne("Caries", 17);
        QVERIFY(labels() == std::vector<ToothLabel>({{17, "caries"}, {38, "included_impacted"}}));
    }

    void onlyTheNamesOfTeethAreTeeth() {
        for (const char* name : {"36", "T36", "tooth-36", "First Molar (36)", "Dente 36", "mandibular_molar_36"})
            QCOMPARE(toothOfClass(name), 36);
        for (const char* name : {"missing 36", "crown 36", "class36", "Missing (36)"})
            QVERIFY2(!toothOfClass(name), name);
    }

    void segmentationSaysWhoDrewIt() {
        const auto algorithm = [this] {
            const auto file =
                dicom::parse(readFile(filesIn(exported(ExportFormat::DicomSeg), "-seg.dcm").at(0), 16 * mebibyte));
            OFString type;
            file->getDataset()->findAndGetOFString(DCM_SegmentAlgorithmType, type, 0, true);
            return std::string(type.c_str());
        };
        QCOMPARE(algorithm(), "SEMIAUTOMATIC");
        sample_->cases.saveTeeth(1, LayerKind::ImportedTeeth, sampleAnalysis());
        QCOMPARE(algorithm(), "MANUAL");
    }

    void aDicomFileBringsThePatientToItsPicture() {
        const Path dicom = filesIn(exported(ExportFormat::DicomSeg), "-image.dcm").at(0);
        Project other = Project::openOrCreate(sample_->scratch / "other");
        const Id id = importRadiograph(other, sample_->cases.radiograph(1).file).id;
        QVERIFY(importRadiograph(other, dicom).duplicate);
        const RadiographRecord record = CaseStore(other).radiograph(id);
        QCOMPARE(record.patient, "CANARY-1");
        QCOMPARE(loadRadiograph(record.file).exposure.patientId, "CANARY-1");
    }

    void aCorrectedVerdictWithdrawsItsImportedLabel() {
        for (const auto format : {ExportFormat::Coco, ExportFormat::LabelMe}) {
            const Scratch scratch;
            Project other = Project::openOrCreate(scratch / "other");
            for (const Verdict verdict : {Verdict::Present, Verdict::Absent}) {
                CaseDocument(sample_->project, 1, "Ana").edit("judge", [&](Review& review) {
                    review.verdicts[{36, "caries"}] = verdict;
                });
                import(other, {exported(format)});
                QCOMPARE(CaseStore(other).labels(1, LabelSource::Imported)->empty(), verdict == Verdict::Absent);
            }
        }
    }
};

PANTOMO_TEST(ExchangeTest)
#include "exchange_test.moc"
