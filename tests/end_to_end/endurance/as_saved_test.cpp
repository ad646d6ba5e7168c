#include "core/features/reports/report_files.h"
#include "core/formats/annotations/labelme.h"
#include "core/formats/annotations/yolo.h"
#include "tests/support/project/used_project.h"

using namespace pantomo;
using namespace pantomo::test;

/// Files that are not quite clean give the right result or a refusal, and never a wrong or an empty one.
class AsSavedTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    Path fileOf(const std::string& bytes) {
        writeFile(scratch_ / "input", bytes);
        return scratch_ / "input";
    }

private slots:
    void yoloRowsEndInAnyWay() {
        for (const std::string end : {"\n", "\r\n", "\r"}) {
            const std::string row = "0 0.5 0.5 0.2 0.4" + end;
            QCOMPARE(readYoloShapes(fileOf(row + row + row), {{"36"}}, {10, 10}).size(), 3U);
        }
    }

    void aShapeTypeIsUnderstoodOrRefused() {
        const auto areaAs = [&](const std::string& type) {
            const Path file = fileOf("{\"imagePath\": \"a\", \"shapes\": [{\"label\": 36, \"shape_type\": \"" + type +
                                     "\", \"points\": [[2, 2], [4, 4]]}]}");
            return readLabelMe({file}).images.at(0).shapes({10, 10}).at(0).mask.area();
        };
        QCOMPARE(areaAs(" Rectangle"), 4);
        QCOMPARE(areaAs("circle"), 20);
        QCOMPARE(areaAs("line"), 3);
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { areaAs("blob"); }), "'blob' is unknown");
    }

    void aPairsTableNeedsAPair() {
        const auto pairs = reports::readPairTable(fileOf("\xEF\xBB\xBFPares\r\n\r\nLaudo;Imagem\r\n a.txt ;0012\r\n"));
        QVERIFY(pairs == decltype(pairs)({{"a.txt", "0012"}}));
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { reports::readPairTable(fileOf("report,radiograph\n,a.png\n")); }),
                                "no row names both");
    }
};

PANTOMO_TEST(AsSavedTest)
#include "as_saved_test.moc"
