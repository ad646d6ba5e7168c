#include "core/imaging/network_crop.h"
#include "core/imaging/picture_area.h"
#include "core/imaging/png_file.h"
#include "core/imaging/radiograph.h"
#include "core/imaging/radiograph_files.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/storage/case_store.h"
#include "tests/support/test.h"

#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

using namespace pantomo;
using namespace std::string_literals;

namespace {

/// Dark but for its top left quarter.
cv::Mat picture(int type = CV_8U, double bright = 200) {
    cv::Mat pixels(32, 64, type, cv::Scalar::all(0));
    pixels(cv::Rect(0, 0, 32, 16)) = cv::Scalar::all(bright);
    return pixels;
}

std::string encoded(const char* ending, const cv::Mat& pixels) {
    std::vector<std::uint8_t> bytes;
    cv::imencode(ending, pixels, bytes);
    return {bytes.begin(), bytes.end()};
}

std::string withOrientation(std::string jpeg, char orientation) {
    return jpeg.insert(2, "\xFF\xE1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + orientation +
                              "\0\0\0\0\0\0"s);
}

bool isBrightAtTopLeft(const cv::Mat& pixels) {
    const cv::Mat grey = applyWindow(pixels, automaticWindow(pixels));
    return grey.size() == cv::Size(64, 32) && grey.at<std::uint8_t>(4, 4) > 240 && grey.at<std::uint8_t>(4, 60) < 15 &&
           grey.at<std::uint8_t>(28, 4) < 15;
}

} // namespace

class PictureTest : public QObject {
    Q_OBJECT

private slots:
    void ordinaryFormsGiveOnePicture() {
        const std::vector<std::pair<const char*, int>> forms = {
            {".png", CV_8UC1},  {".png", CV_8UC4},  {".png", CV_16UC3}, {".jpg", CV_8UC1},  {".jpg", CV_8UC3},
            {".bmp", CV_8UC1},  {".bmp", CV_8UC3},  {".tif", CV_8UC3},  {".tif", CV_16UC1}, {".tif", CV_16UC3},
            {".tif", CV_16SC1}, {".tif", CV_32FC1}, {".tif", CV_32SC1}};
        for (const auto& [ending, type] : forms) {
            const cv::Mat pixels = decodeRadiograph(encoded(ending, picture(type)), "misnamed.dcm").pixels;
            QCOMPARE(pixels.type(), CV_MAT_DEPTH(type) == CV_8U ? CV_8UC1 : CV_16UC1);
            QVERIFY2(isBrightAtTopLeft(pixels), (ending + cv::typeToString(type)).c_str());
        }
    }

    void twelveBitsInSixteenGetTheirRealRange() {
        const Radiograph radiograph = decodeRadiograph(encoded(".png", picture(CV_16U, 4001)), "deep.png");
        QVERIFY(firstWindow(radiograph) == Window(0, 4001));
    }

    void tiffWithWhiteAsZeroIsInverted() {
        for (const int type : {CV_8U, CV_16U}) {
            std::string tiff = encoded(".tif", ~picture(type));
            tiff[tiff.rfind("\x06\x01\x03\0\x01\0\0\0\x01"s) + 8] = 0;
            QVERIFY(isBrightAtTopLeft(decodeRadiograph(tiff, "negative.tif").pixels));
        }
    }

    void exifTurnsUprightAndMirroringWarns() {
        cv::Mat stored;
        cv::rotate(picture(), stored, cv::ROTATE_90_COUNTERCLOCKWISE);
        const Radiograph turned = decodeRadiograph(withOrientation(encoded(".jpg", stored), 6), "turned.jpg");
        QVERIFY(isBrightAtTopLeft(turned.pixels) && !turned.mirrored);
        cv::flip(picture(), stored, 1);
        const Radiograph mirrored = decodeRadiograph(withOrientation(encoded(".jpg", stored), 2), "mirrored.jpg");
        QVERIFY(isBrightAtTopLeft(mirrored.pixels) && mirrored.mirrored);
    }

    void badFilesAreNamedWithTheirCause() {
        const auto refusal = [](const std::string& bytes) {
            return test::errorOf([&] { decodeRadiograph(bytes, "bad"); });
        };
        QCOMPARE(refusal(""), "bad: the file is empty");
        PANTOMO_VERIFY_CONTAINS(refusal("BMI,age\n21,40\n22,41\n23,42"), "bad: this is not a DICOM, PNG");
        for (const char* ending : {".png", ".jpg", ".tif", ".bmp"}) {
            const std::string bytes = encoded(ending, picture());
            for (std::size_t kept = 20; kept + 40 < bytes.size(); kept += 13)
                PANTOMO_VERIFY_CONTAINS(refusal(bytes.substr(0, kept)), "cut short");
        }
    }

    void hugeImageIsRefusedFromItsHeader() {
        const std::string png = encoded(".png", picture()).replace(16, 8, "\0\0\x27\x10\0\0\x27\x10"s);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { decodeRadiograph(png, "huge.png"); }),
                                "10000 x 10000 pixels, and the limit is 50 million");
    }

    void folderYieldsImagesByContentAndBrokenOnesByName() {
        const test::Scratch scratch;
        const Path folder = scratch / "João 歯";
        std::filesystem::create_directories(folder / "inner");
        writeFile(folder / "inner" / "IM0001", encoded(".png", picture()));
        for (const char* name : {"broken.JPG", "notes.txt", "._broken.JPG"})
            writeFile(folder / name, "text");
        QVERIFY(findRadiographs({folder}) == std::vector({folder / "broken.JPG", folder / "inner" / "IM0001"}));
    }

    void duplicateIsRecognisedInAnotherFormat() {
        const test::Scratch scratch;
        Project project = Project::openOrCreate(scratch / "João 歯");
        writeFile(scratch / "a.png", encoded(".png", picture()));
        writeFile(scratch / "b.bmp", encoded(".bmp", picture(CV_8UC3)));
        writeFile(scratch / "c.png", encoded(".png", picture(CV_8U, 199)));
        const Id first = importRadiograph(project, scratch / "a.png").id;
        const Path copy = CaseStore(project).radiograph(first).file;
        std::filesystem::remove(copy);
        const ImportedRadiograph again = importRadiograph(project, scratch / "b.bmp");
        QVERIFY(again.duplicate && again.id == first && exists(copy));
        QVERIFY(!importRadiograph(project, scratch / "c.png").duplicate);
    }

    void whatCannotBeListedDoesNotStopTheRest() {
        const test::Scratch scratch;
        create_directory(scratch / "folder");
        writeFile(scratch / "folder/a.png", "");
        create_symlink(scratch / "folder/loop", scratch / "folder/loop");
        create_directory(scratch / "folder/lost+found");
        permissions(scratch / "folder/lost+found", std::filesystem::perms::none);
        writeFile(scratch / "DICOMDIR", "damaged");
        QStringList causes;
        const auto found = findRadiographs({scratch / "DICOMDIR", scratch / "folder"},
                                           [&](const std::string& cause) { causes << toQt(cause); });
        QVERIFY(found == std::vector{scratch / "folder/a.png"});
        PANTOMO_VERIFY_CONTAINS(causes.join(' '), "DICOMDIR");
    }

    void aPrintOutGivesTheCropsOfItsRadiograph() {
        cv::Mat bare(300, 600, CV_8U);
        cv::randu(bare, 0, 200);
        cv::Mat page;
        cv::copyMakeBorder(bare, page, 100, 300, 50, 50, cv::BORDER_CONSTANT, 255);
        QCOMPARE(cv::norm(NetworkCrops(bare, pictureArea(bare), 32).around({200, 100, 20, 60}, CropContext::More),
                          NetworkCrops(page, pictureArea(page), 32).around({250, 200, 20, 60}, CropContext::More)),
                 0);
    }

    void encodesPngThatLibpngDecodes() {
        for (const int type : {CV_8UC1, CV_16UC1, CV_8UC3, CV_8UC4}) {
            for (const int width : {1, 16, 37}) {
                cv::Mat frame(9, width + 2, type);
                cv::RNG(width).fill(frame, cv::RNG::UNIFORM, 0, type == CV_16UC1 ? 65536 : 256);
                const cv::Mat pixels = frame.colRange(1, width + 1);
                std::string png = encodePng(pixels, 300);
                const cv::Mat decoded =
                    cv::imdecode(cv::Mat(1, static_cast<int>(png.size()), CV_8U, png.data()), cv::IMREAD_UNCHANGED);
                cv::Mat expected = pixels.clone();
                if (type == CV_8UC4)
                    cv::cvtColor(pixels, expected, cv::COLOR_BGRA2BGR);
                QCOMPARE(decoded.type(), expected.type());
                QCOMPARE(cv::norm(decoded, expected), 0);
                QVERIFY(png.contains("pHYs\0\0\x2E\x23\0\0\x2E\x23\x01"s));
            }
        }
    }
};

PANTOMO_TEST(PictureTest)
#include "picture_test.moc"
