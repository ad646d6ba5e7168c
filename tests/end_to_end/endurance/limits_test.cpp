#include "core/features/study/protocol_json.h"
#include "core/formats/annotations/coco.h"
#include "core/formats/annotations/yolo.h"
#include "core/formats/models/model_manifest.h"
#include "core/imaging/radiograph.h"
#include "tests/support/project/used_project.h"

using namespace pantomo;
using namespace pantomo::test;
using namespace std::string_literals;

namespace {

std::string repeated(const std::string& text, int count) {
    return QByteArray::fromStdString(text).repeated(count).toStdString();
}

} // namespace

class LimitsTest : public QObject {
    Q_OBJECT

    UsedProject used_;

    Path fileOf(const std::string& bytes) {
        writeFile(used_.scratch / "input", bytes);
        return used_.scratch / "input";
    }

private slots:
    void aHugeFileIsRefusedUnread_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("command");
        QTest::addColumn<int>("limit");
        const auto row = [](const char* name, const char* command, int mebibytes) {
            QTest::newRow(name) << name << command << mebibytes;
        };
        row("a.dcm", "import PROJECT FILE", 256);
        row("DICOMDIR", "import PROJECT FILE", 256);
        row("coco.json", "import-labels PROJECT FILE", 512);
        row("data.yaml", "import-labels PROJECT FILE", 1);
        row("ratings.csv", "agreement FILE", 256);
        row("protocol.json", "agreement ratings.csv --protocol FILE", 64);
        row("picks.csv", "study create PROJECT Second --picks FILE", 256);
        row("a.pantomo-reader", "study merge PROJECT FILE", 4096);
        row("report.txt", "reports extract FILE", 50);
        row("report.docx", "reports extract FILE", 50);
        row("reports.csv", "reports extract FILE", 100);
        row("a.safetensors", "analyze a.png --coco a.json --segmenter FILE", 2048);
    }

    /// The file is a hole of 64 GiB, which would not fit in memory.
    void aHugeFileIsRefusedUnread() {
        QFETCH(QString, name);
        QFETCH(QString, command);
        QFETCH(int, limit);
        const Scratch place;
        const Path file = place / name.toStdString();
        writeFile(file, "");
        resize_file(file, 65536 * mebibyte);
        const Path table = fileOf("case,reader,group,condition,answer\n1,A,expert,caries,1\n");
        const Outcome outcome = runCli(command.split(' ')
                                           .replaceInStrings("ratings.csv", pathToQt(table))
                                           .replaceInStrings("PROJECT", pathToQt(used_.project.folder()))
                                           .replaceInStrings("FILE", pathToQt(file)));
        QCOMPARE(outcome.status, 1);
        PANTOMO_VERIFY_CONTAINS(outcome.errors, QString("the limit is %1 MiB").arg(limit));
    }

    void deepNestingIsRefused() {
        const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { readCocoSet(fileOf("{/* \" */ \"categories\": " + deep + "}")); }),
                                "maximum of 100");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { readProtocol(fileOf("{\"name\": " + deep + "}")); }), "maximum of 100");
        QCOMPARE(readProtocol(fileOf("{\"name\": \"\\\"" + deep + "\"}")).protocol.name, '"' + deep);
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { readYoloSchema(fileOf("names: " + deep)); }), "cannot be read");

        const std::string sequenceAndItem = "\x08\0\x40\x11\xFF\xFF\xFF\xFF\xFE\xFF\0\xE0\xFF\xFF\xFF\xFF"s;
        const std::string dicom = "\x08\0\x05\0\0\0\0\0"s + repeated(sequenceAndItem, 200'000);
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { loadRadiograph(fileOf(dicom)); }), "nested too deeply");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { decodeRadiograph(dicom, "a"); }), "nested too deeply");
    }

    void aShortFileCannotFillTheMemory() {
        PANTOMO_VERIFY_CONTAINS(
            errorOf([&] { readYoloShapes(fileOf(repeated("0 0.5 0.5 1 1\n", 10'001)), {{"36"}}, {2, 2}); }),
            "10000 shapes");
        PANTOMO_VERIFY_CONTAINS(
            errorOf([] {
                parseManifest({{manifestKey, R"({"format": 1, "kind": "segmenter", "trunk": [2, 999999]})"}}, "m");
            }),
            "the limit for a model");
        // A deflated data set whose first element claims a gibibyte.
        const std::string deflated =
            std::string(128, '\0') + "DICM\2\0\0\0UL\4\0\x1E\0\0\0\2\0\x10\0UI\x16\0"s + "1.2.840.10008.1.2.1.99" +
            qCompress(QByteArray::fromStdString("\xE0\x7F\x10\0OB\0\0\0\0\0\x40"s + std::string(mebibyte, '\0')))
                .mid(6)
                .toStdString();
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { loadRadiograph(fileOf(deflated)); }), "limit of 256 MiB");
    }
};

PANTOMO_TEST(LimitsTest)
#include "limits_test.moc"
