#include "core/imaging/dicom/read/dicom_file.h"
#include "core/imaging/radiograph.h"
#include "core/imaging/radiograph_files.h"
#include "tests/support/test.h"

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcddirif.h>
#include <dcmtk/dcmdata/dcrleerg.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpeg/djencode.h>
#include <dcmtk/dcmjpls/djencode.h>
#include <opencv2/core.hpp>

using namespace pantomo;

namespace {

using Tags = std::vector<std::pair<DcmTagKey, const char*>>;

/// 12 bits, rising from 0 at the left by 64 a column.
cv::Mat1w ramp() {
    cv::Mat1w pixels(32, 64);
    pixels.forEach([](std::uint16_t& value, const int* place) { value = static_cast<std::uint16_t>(64 * place[1]); });
    return pixels;
}

bool same(const cv::Mat& first, const cv::Mat& second) {
    return first.size() == second.size() && first.type() == second.type() && cv::norm(first, second) == 0;
}

} // namespace

class DicomTest : public QObject {
    Q_OBJECT

    Path save(const cv::Mat& words, const Tags& tags = {}, E_TransferSyntax syntax = EXS_LittleEndianExplicit,
              E_FileWriteMode mode = EWM_createNewMeta) {
        DcmFileFormat file;
        DcmDataset& data = *file.getDataset();
        const Tags usual = {{DCM_SOPClassUID, UID_SecondaryCaptureImageStorage},
                            {DCM_SOPInstanceUID, "1.2.3.4"},
                            {DCM_StudyInstanceUID, "1.2.3"},
                            {DCM_SeriesInstanceUID, "1.2.3.1"},
                            {DCM_Modality, "PX"},
                            {DCM_Rows, "32"},
                            {DCM_Columns, "64"},
                            {DCM_SamplesPerPixel, "1"},
                            {DCM_PhotometricInterpretation, "MONOCHROME2"},
                            {DCM_BitsAllocated, "16"},
                            {DCM_BitsStored, "12"},
                            {DCM_HighBit, "11"},
                            {DCM_PixelRepresentation, "0"}};
        for (const Tags& list : {usual, tags})
            for (const auto& [tag, value] : list)
                data.putAndInsertString(tag, value);
        data.putAndInsertUint16Array(DCM_PixelData, words.ptr<Uint16>(), words.total() * words.elemSize() / 2);
        data.chooseRepresentation(syntax, nullptr);
        Path path = scratch_ / "IM1";
        file.saveFile(path.c_str(), syntax, EET_UndefinedLength, EGL_recalcGL, EPD_noChange, 0, 0, mode);
        return path;
    }
    Radiograph load(const cv::Mat& words, const Tags& tags) { return loadRadiograph(save(words, tags)); }
    static Radiograph withTable(const Path& path, const DcmTagKey& sequence, std::array<Uint16, 3> descriptor,
                                const std::vector<Uint16>& entries,
                                E_TransferSyntax syntax = EXS_LittleEndianImplicit) {
        const auto file = dicom::parse(readFile(path, mebibyte));
        DcmItem& table = dicom::addItem(*file->getDataset(), sequence);
        table.putAndInsertUint16Array(DcmTag(DCM_LUTDescriptor, EVR_US), descriptor.data(), 3);
        table.putAndInsertUint16Array(DcmTag(DCM_LUTData, EVR_OW), entries.data(), entries.size());
        file->saveFile(path.c_str(), syntax);
        return loadRadiograph(path);
    }

    test::Scratch scratch_;

private slots:
    void initTestCase() {
        dicom::prepare();
        DcmRLEEncoderRegistration::registerCodecs();
        DJEncoderRegistration::registerCodecs();
        DJLSEncoderRegistration::registerCodecs();
    }

    void transferSyntaxesKeepFullDepth() {
        for (const auto syntax :
             {EXS_LittleEndianImplicit, EXS_LittleEndianExplicit, EXS_BigEndianExplicit,
              EXS_DeflatedLittleEndianExplicit, EXS_RLELossless, EXS_JPEGProcess14SV1, EXS_JPEGLSLossless}) {
            const Path file = save(ramp(), {}, syntax);
            QCOMPARE(dicom::parse(readFile(file, mebibyte))->getDataset()->getOriginalXfer(), syntax);
            QVERIFY2(same(loadRadiograph(file).pixels, ramp()), DcmXfer(syntax).getXferName());
            QVERIFY(same(decodeRadiograph(readFile(file, mebibyte), file).pixels, ramp()));
            resize_file(file, file_size(file) - 40);
            PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { loadRadiograph(file); }), "cut short");
        }
    }

    void fileWithoutPreambleOpens() {
        QVERIFY(same(loadRadiograph(save(ramp(), {}, EXS_LittleEndianImplicit, EWM_dataset)).pixels, ramp()));
    }

    void invertsExactlyOnce() {
        const cv::Mat negative = 4095 - ramp();
        const std::pair<DcmTagKey, const char*> monochrome1 = {DCM_PhotometricInterpretation, "MONOCHROME1"};
        QVERIFY(same(load(negative, {monochrome1}).pixels, ramp()));
        QVERIFY(same(load(negative, {monochrome1, {DCM_PresentationLUTShape, "INVERSE"}}).pixels, ramp()));
        QVERIFY(same(load(negative, {{DCM_RescaleSlope, "-1"}, {DCM_RescaleIntercept, "4095"}}).pixels, ramp()));
        const auto windowed = load(negative, {monochrome1, {DCM_WindowCenter, "1000.5"}, {DCM_WindowWidth, "1001"}});
        QVERIFY(windowed.window == Window(2595, 3595));
    }

    void signedValuesKeepTheirOrderAndWindow() {
        cv::Mat words;
        ramp().convertTo(words, CV_16S, 1, -2048);
        const Radiograph radiograph = load(words, {{DCM_PixelRepresentation, "1"},
                                                   {DCM_RescaleSlope, "2"},
                                                   {DCM_RescaleIntercept, "100"},
                                                   {DCM_WindowCenter, "100.5\\7"},
                                                   {DCM_WindowWidth, "401\\7"}});
        QVERIFY(same(radiograph.pixels, ramp()));
        QVERIFY(radiograph.window == Window(1948, 2148));
    }

    void lookUpTablesAreApplied() {
        std::vector<Uint16> doubling(4096);
        std::ranges::generate(doubling, [value = 0]() mutable { return static_cast<Uint16>(2 * value++); });
        const Tags window = {{DCM_WindowCenter, "1000.5"}, {DCM_WindowWidth, "1001"}};
        for (const auto syntax : {EXS_LittleEndianImplicit, EXS_LittleEndianExplicit, EXS_BigEndianExplicit}) {
            const Radiograph modality =
                withTable(save(ramp(), window), DCM_ModalityLUTSequence, {4096, 0, 16}, doubling, syntax);
            QVERIFY(same(modality.pixels, 2 * ramp()));
            QVERIFY(modality.window == Window(500, 1500));
        }
        // The VOI table follows the rescaling, starts at -1000 and comes before the inversion.
        const Radiograph voi = withTable(
            save(ramp(), {{DCM_RescaleIntercept, "-1064"}, {DCM_PhotometricInterpretation, "MONOCHROME1"}, window[0]}),
            DCM_VOILUTSequence, {4096, 65536 - 1000, 13}, doubling);
        QVERIFY(same(voi.pixels, 8191 - 2 * cv::Mat(ramp() - 64)));
        QVERIFY(voi.window == Window(0, 8191));
        QVERIFY(same(withTable(save(ramp()), DCM_VOILUTSequence, {5000, 0, 16}, doubling).pixels, ramp()));
        QVERIFY(same(withTable(save(ramp()), DCM_VOILUTSequence, {4096, 9000, 16}, doubling).pixels, ramp()));
    }

    void unusedBitsAreIgnored() { QVERIFY(same(load(ramp() + 0xA000, {}).pixels, ramp())); }

    void windowThatMissesThePixelsIsNotUsed() {
        const Radiograph radiograph = load(ramp(), {{DCM_WindowCenter, "32768"}, {DCM_WindowWidth, "65536"}});
        QVERIFY(firstWindow(radiograph) == Window(0, 4032));
    }

    void colourBecomesGrey() {
        cv::Mat grey;
        ramp().convertTo(grey, CV_8U, 1.0 / 16);
        cv::Mat colour;
        cv::merge(std::vector{grey, grey, grey}, colour);
        QVERIFY(same(load(colour, {{DCM_SamplesPerPixel, "3"},
                                   {DCM_PhotometricInterpretation, "RGB"},
                                   {DCM_PlanarConfiguration, "0"},
                                   {DCM_BitsAllocated, "8"},
                                   {DCM_BitsStored, "8"},
                                   {DCM_HighBit, "7"}})
                         .pixels,
                     grey));
    }

    void spacingSaysWhereItHolds() {
        QVERIFY(!load(ramp(), {}).spacing);
        const std::pair<DcmTagKey, const char*> imager = {DCM_ImagerPixelSpacing, "0.1\\0.2"};
        const Spacing detector = *load(ramp(), {imager}).spacing;
        QCOMPARE(detector.vertical, 0.1);
        QCOMPARE(detector.horizontal, 0.2);
        QCOMPARE(detector.plane, Spacing::Plane::Detector);
        QCOMPARE(load(ramp(), {imager, {DCM_PixelSpacing, "0.1\\0.2"}}).spacing->plane, Spacing::Plane::Detector);
        QCOMPARE(load(ramp(), {imager, {DCM_PixelSpacing, "0.08\\0.16"}}).spacing->plane, Spacing::Plane::Calibrated);
        QCOMPARE(load(ramp(), {{DCM_PixelSpacing, "0.08\\0.16"}}).spacing->plane, Spacing::Plane::Unstated);
    }

    void readsPatientAndAge() {
        const Exposure exposure = load(ramp(), {{DCM_SpecificCharacterSet, "ISO_IR 100"},
                                                {DCM_PatientName, "Jo\xE3o^Silva^^"},
                                                {DCM_PatientBirthDate, "19800615"},
                                                {DCM_StudyDate, "20200614"}})
                                      .exposure;
        QCOMPARE(exposure.patientName, "João Silva");
        QCOMPARE(exposure.date, "2020-06-14");
        QCOMPARE(exposure.age, 39);
        QCOMPARE(load(ramp(), {{DCM_PatientAge, "030M"}}).exposure.age, 2);
        QVERIFY(!load(ramp(), {{DCM_PatientBirthDate, "19000101"}, {DCM_StudyDate, "20100101"}}).exposure.age);
    }

    void refusalsNameTheCause() {
        const auto refusal = [this](const Tags& tags) { return test::errorOf([&] { load(ramp(), tags); }); };
        PANTOMO_VERIFY_CONTAINS(refusal({{DCM_Rows, "30000"}, {DCM_Columns, "30000"}}), "the limit is 50 million");
        PANTOMO_VERIFY_CONTAINS(refusal({{DCM_Rows, "33"}}), "fewer pixels");
        PANTOMO_VERIFY_CONTAINS(refusal({{DCM_NumberOfFrames, "200"}}), "200 frames");
    }

    void directoryListsItsImages() {
        const Path image =
            save(ramp(),
                 {{DCM_PatientID, "1"}, {DCM_PatientName, "A"}, {DCM_StudyDate, "20200614"}, {DCM_StudyTime, "1200"}});
        DicomDirInterface directory;
        directory.enableInventMode();
        directory.enableInventPatientIDMode();
        QVERIFY(
            directory.createNewDicomDir(DicomDirInterface::AP_GeneralPurpose, (scratch_ / "DICOMDIR").c_str()).good());
        QVERIFY(directory.addDicomFile("IM1", image.parent_path().c_str()).good());
        QVERIFY(directory.writeDicomDir().good());
        QVERIFY(findRadiographs({scratch_ / "DICOMDIR"}) == std::vector{image});
        QVERIFY(findRadiographs({image.parent_path()}) == std::vector{image});
    }
};

PANTOMO_TEST(DicomTest)
#include "dicom_test.moc"
