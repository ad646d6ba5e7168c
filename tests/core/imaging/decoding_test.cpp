#include "core/imaging/decoders.h"
#include "core/imaging/radiograph.h"
#include "core/imaging/reorient.h"
#include "tests/support/dicom/dicom_fixture.h"
#include "tests/support/fuzzer.h"

#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <tiffio.h>

using namespace pantomo;
using test::arePixelsEqual;
using test::createNoise;

class DecodingTest : public QObject {
    Q_OBJECT

    static std::string encodeImage(const char* extension, const cv::Mat& pixels, const std::vector<int>& options = {}) {
        std::vector<std::uint8_t> bytes;
        cv::imencode(extension, pixels, bytes, options);
        return {bytes.begin(), bytes.end()};
    }
    Radiograph loadWithTags(const cv::Mat& pixels, const test::DicomTags& tags) {
        return loadRadiograph(test::writeDicom(file_, pixels, tags));
    }
    void writeJpegDicom(const cv::Mat& pixels, std::string jpeg) {
        const auto object = dicom::parse(readFile(test::writeDicom(file_, pixels), mebibyte));
        jpeg.resize((jpeg.size() + 1) / 2 * 2);
        auto* fragments = new DcmPixelSequence(DCM_PixelSequenceTag);
        auto* fragment = new DcmPixelItem(DCM_PixelItemTag);
        fragment->putUint8Array(reinterpret_cast<const Uint8*>(jpeg.data()), jpeg.size());
        fragments->insert(new DcmPixelItem(DCM_PixelItemTag));
        fragments->insert(fragment);
        auto* element = new DcmPixelData(DCM_PixelData);
        element->putOriginalRepresentation(EXS_JPEGProcess1, nullptr, fragments);
        object->getDataset()->insert(element, OFTrue);
        object->saveFile(file_.c_str(), EXS_JPEGProcess1);
    }

    test::Scratch scratch_;
    Path file_ = scratch_ / "image";

private slots:
    void orientationsComposeAsPixelsDo() {
        const cv::Mat pixels = createNoise(1);
        for (int first = 0; first < 8; ++first) {
            const Orientation orientation = Orientation::fromCode(first);
            const cv::Mat once = reorientPixels(pixels, orientation);
            QVERIFY(arePixelsEqual(reorientPixels(once, orientation.getInverse()), pixels));
            for (int second = 0; second < 8; ++second)
                QVERIFY(arePixelsEqual(reorientPixels(once, Orientation::fromCode(second)),
                                       reorientPixels(pixels, orientation.append(Orientation::fromCode(second)))));
        }
        cv::Mat expected;
        cv::rotate(pixels, expected, cv::ROTATE_90_CLOCKWISE);
        QVERIFY(arePixelsEqual(reorientPixels(pixels, orientations::clockwiseTurn), expected));
    }

    void patientOrientationIsApplied() {
        const cv::Mat upright = createNoise(1);
        const auto flip = [](const cv::Mat& pixels, int axis) {
            cv::Mat flipped;
            cv::flip(pixels, flipped, axis);
            return flipped;
        };
        const cv::Mat transposed = upright.t();
        const std::vector<std::tuple<const char*, cv::Mat, bool>> cases = {{"L\\F", upright, false},
                                                                           {"R\\F", flip(upright, 1), true},
                                                                           {"L\\H", flip(upright, 0), true},
                                                                           {"R\\H", flip(upright, -1), false},
                                                                           {"F\\L", transposed, true},
                                                                           {"H\\L", flip(transposed, 1), false},
                                                                           {"F\\R", flip(transposed, 0), false},
                                                                           {"H\\R", flip(transposed, -1), true},
                                                                           {"RP\\FA", flip(upright, 1), true},
                                                                           {"A\\F", upright, false},
                                                                           {"", upright, false}};
        for (const auto& [value, stored, isMirrored] : cases) {
            const Radiograph radiograph = loadWithTags(stored, {{DCM_PatientOrientation, value},
                                                                {DCM_FieldOfViewHorizontalFlip, "YES"},
                                                                {DCM_FieldOfViewRotation, "90"},
                                                                {DCM_ImagerPixelSpacing, "0.1\\0.2"}});
            QVERIFY2(arePixelsEqual(radiograph.pixels, upright), value);
            QCOMPARE(radiograph.mirrored, isMirrored);
            QCOMPARE(radiograph.spacing->vertical, stored.rows == upright.rows ? 0.1 : 0.2);
        }
    }

    void paddingIsOutsideTheWindow() {
        const cv::Mat inner = createNoise(2, {96, 48}, CV_16U, 3000) + 1000;
        const std::vector<std::pair<int, test::DicomTags>> cases = {
            {65535, {{DCM_PixelPaddingValue, "65535"}}},
            {65535, {{DCM_PixelPaddingValue, "65535"}, {DCM_BitsStored, "12"}, {DCM_HighBit, "11"}}},
            {60000, {{DCM_PixelPaddingValue, "65535"}, {DCM_PixelPaddingRangeLimit, "50000"}}},
            {0, {{DCM_PixelPaddingValue, "0"}, {DCM_PhotometricInterpretation, "MONOCHROME1"}}},
            {0x8000, {{DCM_PixelPaddingValue, "32768"}, {DCM_PixelRepresentation, "1"}}}};
        for (const auto& [value, tags] : cases) {
            cv::Mat padded;
            cv::copyMakeBorder(inner, padded, 8, 8, 8, 8, cv::BORDER_CONSTANT, value);
            const auto object = dicom::parse(readFile(test::writeDicom(file_, padded), mebibyte));
            for (const auto& [tag, text] : tags)
                object->getDataset()->putAndInsertString(
                    DcmTag(tag).getEVR() == EVR_xs ? DcmTag(tag, EVR_US) : DcmTag(tag), text.c_str());
            const Radiograph radiograph = decodeRadiograph(dicom::serialise(*object), file_);
            const Window window = firstWindow(radiograph);
            QCOMPARE_LE(window.width(), 3000);
            QCOMPARE_LE(radiograph.pixels.at<std::uint16_t>(0, 0), window.low);
        }
    }

    void saturatedMetalIsNotPadding() {
        cv::Mat pixels;
        cv::copyMakeBorder(createNoise(3), pixels, 8, 8, 8, 8, cv::BORDER_CONSTANT, 255);
        pixels(cv::Rect(40, 30, 5, 5)) = 255;
        const auto object = dicom::parse(readFile(test::writeDicom(file_, pixels), mebibyte));
        object->getDataset()->putAndInsertUint16(DcmTag(DCM_PixelPaddingValue, EVR_US), 255);
        const cv::Mat decoded = decodeRadiograph(dicom::serialise(*object), file_).pixels;
        QCOMPARE(decoded.at<std::uint8_t>(0, 0), 1);
        QCOMPARE(decoded.at<std::uint8_t>(32, 42), 250);
    }

    void bytesAfterPixelDataAreIgnored() {
        const cv::Mat pixels = createNoise(4);
        const std::string bytes = readFile(test::writeDicom(file_, pixels), mebibyte);
        for (const int count : {1, 2, 7, 8, 13, 5000}) {
            for (const char filler : {'\0', '\xFF', 'A'}) {
                writeFile(file_, bytes + std::string(count, filler));
                QVERIFY(arePixelsEqual(loadRadiograph(file_).pixels, pixels));
                QVERIFY(arePixelsEqual(decodeRadiograph(readFile(file_, mebibyte), file_).pixels, pixels));
            }
        }
    }

    void wrongDeclaredVrIsDetected() {
        const cv::Mat pixels = createNoise(5);
        const std::string explicitFile = readFile(test::writeDicom(file_, pixels), mebibyte);
        dicom::parse(explicitFile)->saveFile(file_.c_str(), EXS_LittleEndianImplicit);
        const std::string implicitFile = readFile(file_, mebibyte);
        const auto findDataSet = [](const std::string& bytes) { return 144 + static_cast<std::uint8_t>(bytes[140]); };
        for (const auto& [header, body] : {std::pair(explicitFile, implicitFile), {implicitFile, explicitFile}})
            QVERIFY(arePixelsEqual(
                decodeRadiograph(header.substr(0, findDataSet(header)) + body.substr(findDataSet(body)), file_).pixels,
                pixels));
    }

    void textIsAlwaysUtf8() {
        for (const auto& [characterSet, name] : {std::pair("", "Jo\xE3o^Silva"),
                                                 {"", "João^Silva"},
                                                 {"ISO_IR 192", "Jo\xE3o^Silva"},
                                                 {"UNKNOWN", "Jo\xE3o^Silva"}})
            QCOMPARE(loadWithTags(createNoise(6), {{DCM_SpecificCharacterSet, characterSet}, {DCM_PatientName, name}})
                         .exposure.patientName,
                     "João Silva");
    }

    void corruptJpegIsRefused() {
        const cv::Mat pixels = createNoise(7, {256, 128});
        const std::string intact = encodeImage(".jpg", pixels);
        const cv::Mat expected = cv::imdecode(std::vector<char>(intact.begin(), intact.end()), cv::IMREAD_GRAYSCALE);
        QVERIFY(arePixelsEqual(decodeRadiograph(intact + "trailer", file_).pixels, expected));
        writeJpegDicom(pixels, intact);
        QVERIFY(loadRadiograph(file_).isLossy);
        for (const std::string& damaged :
             {std::string(intact).erase(intact.size() / 2, 4000), intact.substr(0, intact.size() / 2) + "\xFF\xD9"}) {
            PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { decodeRadiograph(damaged, file_); }), "damaged");
            writeJpegDicom(pixels, damaged);
            PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { loadRadiograph(file_); }), "damaged");
        }
    }

    void corruptJpegInTiffIsRefused() {
        std::string tiff = encodeImage(
            ".tif", createNoise(7, {256, 128}),
            {cv::IMWRITE_TIFF_COMPRESSION, cv::IMWRITE_TIFF_COMPRESSION_JPEG, cv::IMWRITE_TIFF_ROWSPERSTRIP, 64});
        QVERIFY(decodeRadiograph(tiff, file_).isLossy);
        tiff.replace(tiff.size() / 4, 2, "\xFF\xD9");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { decodeRadiograph(tiff, file_); }), "damaged");
    }

    void fourBitTiffIsDecoded() {
        std::array<std::uint8_t, 32> row{};
        row.fill(0x0F);
        TIFF* tiff = TIFFOpen(file_.c_str(), "w");
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 64);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 32);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 4);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        for (std::uint32_t y = 0; y < 32; ++y)
            TIFFWriteScanline(tiff, row.data(), y);
        TIFFClose(tiff);
        const cv::Mat pixels = loadRadiograph(file_).pixels;
        QCOMPARE(pixels.at<std::uint8_t>(0, 0), 0);
        QCOMPARE(pixels.at<std::uint8_t>(31, 63), 255);
    }

    void pngDecoderAgreesWithOpenCv() {
        for (const int type : {CV_8UC1, CV_16UC1, CV_8UC3, CV_8UC4}) {
            for (const int filter : {cv::IMWRITE_PNG_FILTER_NONE, cv::IMWRITE_PNG_FILTER_SUB, cv::IMWRITE_PNG_FILTER_UP,
                                     cv::IMWRITE_PNG_FILTER_AVG, cv::IMWRITE_PNG_FILTER_PAETH}) {
                cv::Mat pixels = createNoise(filter, {67, 31}, type, type == CV_16UC1 ? 60000 : 255);
                const std::string png = encodeImage(".png", pixels, {cv::IMWRITE_PNG_FILTER, filter});
                if (pixels.channels() > 1)
                    cv::cvtColor(pixels, pixels, cv::COLOR_BGR2GRAY);
                QVERIFY(arePixelsEqual(decodePng(png), pixels));
                QVERIFY(decodePng(std::string(png).replace(png.size() / 2, 4, "flaw")).empty());
            }
        }
    }

    void planarTiffEqualsInterleaved() {
        const cv::Mat bgr = createNoise(8, {40, 21}, CV_16UC3, 60000);
        const cv::Mat expected = decodeRadiograph(encodeImage(".tif", bgr), file_).pixels;
        for (const bool isTiled : {false, true}) {
            TIFF* tiff = TIFFOpen(file_.c_str(), isTiled ? "wb" : "wl");
            const std::map<int, int> fields = {{TIFFTAG_IMAGEWIDTH, 40},
                                               {TIFFTAG_IMAGELENGTH, 21},
                                               {TIFFTAG_BITSPERSAMPLE, 16},
                                               {TIFFTAG_SAMPLESPERPIXEL, 3},
                                               {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE},
                                               {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                               {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
                                               {isTiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16}};
            for (const auto& [tag, value] : fields)
                TIFFSetField(tiff, tag, value);
            if (isTiled)
                TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
            for (int sample = 0; sample < 3; ++sample) {
                cv::Mat plane;
                cv::extractChannel(bgr, plane, 2 - sample);
                cv::copyMakeBorder(plane, plane, 0, 11, 0, 8, cv::BORDER_CONSTANT);
                for (int y = 0; y < 21; y += isTiled ? 16 : 1)
                    for (int x = 0; x < 40; x += isTiled ? 16 : 40)
                        isTiled ? TIFFWriteTile(tiff, plane(cv::Rect(x, y, 16, 16)).clone().data, x, y, 0, sample)
                                : TIFFWriteScanline(tiff, plane.ptr(y), y, sample);
            }
            TIFFClose(tiff);
            QVERIFY(arePixelsEqual(loadRadiograph(file_).pixels, expected));
            test::fuzz(file_, {readFile(file_, mebibyte)}, [this] { loadRadiograph(file_); });
        }
    }

    void otherModalitiesAreNotPanoramic() {
        const auto getRefusal = [this](const test::DicomTags& tags) {
            return test::errorOf([&] { requirePanoramicModality(loadWithTags(createNoise(9), tags), file_); });
        };
        for (const char* modality : {"PX", "DX", "CR", "OT", ""})
            QCOMPARE(getRefusal({{DCM_Modality, modality}}), "");
        for (const char* modality : {"CT", "MR", "IO", "US"})
            PANTOMO_VERIFY_CONTAINS(getRefusal({{DCM_Modality, modality}}), modality);
        PANTOMO_VERIFY_CONTAINS(getRefusal({{DCM_SOPClassUID, "1.2.840.10008.5.1.4.1.1.2"}}), "CT");
    }
};

PANTOMO_TEST(DecodingTest)
#include "decoding_test.moc"
