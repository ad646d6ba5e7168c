#include "core/imaging/radiograph.h"
#include "core/imaging/radiograph_files.h"
#include "tests/support/test.h"

#include <opencv2/core.hpp>

using namespace pantomo;

class FormsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { PANTOMO_NEEDS_DATA(); }

    void everyFormShowsTheReferencePicture() {
        const auto shown = [](const Path& file) {
            const cv::Mat pixels = loadRadiograph(file).pixels;
            return applyWindow(pixels, automaticWindow(pixels));
        };
        const cv::Mat reference = shown(test::dataPath("forms/reference.png"));
        const std::vector<Path> files = findRadiographs({test::dataPath("forms")});
        QCOMPARE(files.size(), 13U);
        for (const Path& file : files) {
            const cv::Mat picture = shown(file);
            QVERIFY2(picture.size() == reference.size(), toUtf8(file).c_str());
            const double meanError = cv::norm(picture, reference, cv::NORM_L1) / static_cast<double>(picture.total());
            QVERIFY2(meanError < 2, toUtf8(file).c_str());
        }
    }

    void everyFormIsRefusedWhenCutShort() {
        for (const Path& file : findRadiographs({test::dataPath("forms")})) {
            const std::string bytes = readFile(file, largestImageFile);
            for (const std::size_t kept : {std::size_t{150}, std::size_t{700}, bytes.size() / 2, bytes.size() - 40}) {
                const QString error = test::errorOf([&] { decodeRadiograph(bytes.substr(0, kept), file); });
                PANTOMO_VERIFY_CONTAINS(error, pathToQt(file.filename()));
                PANTOMO_VERIFY_CONTAINS(error, "cut short");
            }
        }
    }
};

PANTOMO_TEST(FormsTest)
#include "forms_test.moc"
