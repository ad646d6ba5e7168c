#include "core/base/zip/zip_file.h"
#include "core/features/agreement/results.h"
#include "core/features/reports/extractor.h"
#include "core/features/reports/report_files.h"
#include "core/features/study/package.h"
#include "core/features/study/ratings_table.h"
#include "core/formats/annotations/coco.h"
#include "core/formats/annotations/labelme.h"
#include "core/formats/annotations/yolo.h"
#include "core/formats/models/model_manifest.h"
#include "core/imaging/dicom/write/dicom_source.h"
#include "core/imaging/radiograph.h"
#include "core/project/backup/backup.h"
#include "tests/support/fuzzer.h"
#include "tests/support/project/used_project.h"

#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

using namespace pantomo;
using namespace pantomo::test;

namespace {

constexpr const char* cocoSample = R"({"images": [{"id": 1, "file_name": "a.png", "width": 8, "height": 4}],
"categories": [{"id": 1, "name": "36"}, {"id": 2, "name": "caries"}], "annotations": [
{"image_id": 1, "category_id": 1, "segmentation": [[1, 1, 6, 1, 6, 3.5], [0, 0, 1, 0, 1, 1]], "score": 0.5,
 "verdicts": {"caries": "present"}, "conditions": {"caries": {"probability": 0.8, "positive": true}}},
{"image_id": 1, "category_id": 2, "segmentation": {"size": [4, 8], "counts": [5, 2, 25]}},
{"image_id": 1, "category_id": 2, "segmentation": {"size": [4, 8], "counts": "52i0"}},
{"image_id": 1, "category_id": 1, "bbox": [1, 1, 2, 2]}]})";

constexpr const char* labelMeSample = R"({"imagePath": "a.png", "imageWidth": 8, "imageHeight": 4, "shapes": [
{"label": "36", "points": [[1, 1], [6, 1], [6, 3.5]], "shape_type": "polygon", "flags": {"caries": true}},
{"label": 37, "points": [[1, 1], [3, 3]], "shape_type": "rectangle"},
{"label": "38", "points": [[4, 2], [5, 2]], "shape_type": "circle"}]})";

void readAllShapes(const LabelledSet& set) {
    for (const LabelledImage& image : set.images)
        image.shapes({8, 4});
}

std::string bytesOf(const Path& file) {
    return readFile(file, 16 * mebibyte);
}

} // namespace

class FuzzTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    std::string picture(const std::string& extension, int depth) {
        cv::Mat pixels(12, 16, depth);
        cv::randu(pixels, 0, 255);
        cv::imwrite(toUtf8(scratch_ / ("a" + extension)), pixels);
        return bytesOf(scratch_ / ("a" + extension));
    }

private slots:
    void pictures() {
        const Path file = scratch_ / "picture";
        fuzz(file, {picture(".png", CV_16U), picture(".jpg", CV_8U), picture(".tif", CV_16U), picture(".bmp", CV_8U)},
             [&] { firstWindow(loadRadiograph(file)); });
    }

    void dicom() {
        picture(".png", CV_16U);
        std::vector samples = {DicomSource(scratch_ / "a.png", {"1", "A"}, std::string(64, '1'), "").capture()};
        for (const auto& entry : std::filesystem::directory_iterator(sourcePath("tests/end_to_end/endurance/samples")))
            samples.push_back(bytesOf(entry.path()));
        std::ranges::sort(samples);
        const Path file = scratch_ / "image.dcm";
        fuzz(file, samples, [&] {
            const QString inMemory = errorOf([&] { decodeRadiograph(bytesOf(file), file); });
            firstWindow(loadRadiograph(file));
            QCOMPARE(inMemory, "");
        });
    }

    void coco() {
        const Path file = scratch_ / "coco.json";
        fuzz(file, {cocoSample}, [&] { readAllShapes(readCocoSet(file)); });
    }

    void labelMe() {
        const Path file = scratch_ / "labelme.json";
        fuzz(file, {labelMeSample}, [&] { readAllShapes(readLabelMe({file})); });
    }

    void yolo() {
        const Path labels = scratch_ / "labels.txt";
        fuzz(labels, {"0 0.5 0.5 0.2 0.4\n1 0.1 0.1 0.9 0.1 0.5 0.9\n"},
             [&] { readYoloShapes(labels, {{"36", "caries"}}, {80, 40}); });
        create_directories(scratch_ / "set/images");
        writeFile(scratch_ / "set/list.txt", "images/a.png\n");
        const Path file = scratch_ / "set/data.yaml";
        fuzz(file,
             {"path: .\ntrain: images\nval: [list.txt]\nnames:\n  0: '36'\n  1: caries\n", "names: [a, b]\ntest:\n"},
             [&] { readYoloSet(file); });
    }

    void ratings() {
        const Path file = scratch_ / "ratings.csv";
        fuzz(
            file,
            {"case,reader,group,condition,answer,patient,round,probability\n1,A,expert,caries,1,p,1,\n"
             "1,B,expert,caries,0,p,1,\n2,A,expert,caries,,q,1,\n1,A,expert,caries,1,p,2,\n1,M,model,caries,1,p,1,0.7\n"
             "2,\"B\",expert,caries,1,q,1,\n2,S,student,caries,0,q,1,\n",
             "Title\ncase;condition;expert 1;expert 2;student 1\r\n1;caries;1;0;yes\r\n2;caries;0;0;\r\n"},
            [&] {
                Results results = Results::of(readRatings(file), std::nullopt);
                results.compute(Results::Intervals::Without);
            });
    }

    void protocols() {
        const Path file = scratch_ / "protocol.json";
        Protocol protocol{"Pilot", withKeys({builtInConditions()[0]})};
        protocol.plan.primary.emplace();
        fuzz(file, {protocolJson(protocol, {"2020", "", {{"2020", LogKind::Note, makeEvent("reason", "a")}}})},
             [&] { readProtocol(file); });
    }

    void reportText() {
        const reports::Lexicon lexicon;
        const Path file = scratch_ / "report.txt";
        fuzz(file,
             {"01: Teeth 11 to 13, 36 and 46: endodontic treatment; no caries except on the upper left first molar.\n",
              "- Dentes 18, 28 e 38 inclusos, respectivamente impactados. Lesão de 3,5 mm no dente 4.6 (núcleo).\n",
              "Piezas 14-16 con caries; terceros molares inferiores retenidos, el primero sin lesión periapical. #30"},
             [&] {
                 for (const auto numbering : {reports::Numbering::Fdi, reports::Numbering::Universal}) {
                     try {
                         reports::Extractor(lexicon, {numbering}).extract(reports::readReports(file).at(0).text);
                     } catch (const reports::Unreadable&) {
                         continue; // each sample contradicts one of the numberings
                     }
                 }
             });
    }

    void reportTablesAndDocuments() {
        const Path table = scratch_ / "reports.csv";
        fuzz(table, {"image,report\na.png,\"Tooth 36:\n\"\"caries\"\"\"\nb.png,None\n"}, [&] {
            reports::readReports(table);
            reports::readPairTable(table);
        });
        const Path markup = scratch_ / "content.xml";
        fuzz(markup,
             {"<d><list-item><p>36<s/>a</p></list-item><table-row><p>b<annotation>c</annotation></p>"
              "</table-row></d>",
              "<document><p><numPr/><t>36</t><br/><del><t>a</t></del></p></document>"},
             [&] {
                 remove(scratch_ / "a.odt");
                 writeZip(scratch_ / "a.odt", {{"content.xml", markup}}, noProgress);
                 reports::readReports(scratch_ / "a.odt");
             });
    }

    void lexicons() {
        create_directory(scratch_ / "lexicon");
        fuzz(scratch_ / "lexicon/xx.txt",
             {"version 1\n@a = cyst|cist* x\n[condition cyst]\n@a big-one ~ jaw, hole ~~ x|y # z\n[negation]\nnon\n"},
             [&] {
                 const reports::Lexicon lexicon(scratch_ / "lexicon");
                 errorOf([&] { reports::Extractor(lexicon, {}).extract("36 cyst big one jaw, non hole x"); });
             });
    }

    void modelHeaders() {
        const nlohmann::json manifest = {{"format", 1}, {"kind", "segmenter"}, {"trunk", {2, 2}}};
        const std::string header = nlohmann::json{{"__metadata__", {{"pantomo", manifest.dump()}}}}.dump();
        const Path file = scratch_ / "model";
        fuzz(file, {static_cast<char>(header.size()) + std::string(7, '\0') + header}, [&] { readManifest(file); });
    }

    void backups() {
        writeFile(scratch_ / "small", "text");
        writeZip(scratch_ / "sample", {{"project.sqlite", scratch_ / "small"}, {"a/b", scratch_ / "small"}},
                 noProgress);
        const Path file = scratch_ / "backup";
        fuzz(file, {bytesOf(scratch_ / "sample")}, [&] {
            const Scratch place;
            ZipReader(file).unpack(place / "", noProgress);
        });
    }

    void readerPackages() {
        const Path folder = sourcePath("tests/end_to_end/endurance/fixtures/package-1");
        restoreProject(folder / "p.pantomo-backup", scratch_ / "project");
        Project project = Project::open(scratch_ / "project");
        const Path file = scratch_ / "package";
        fuzz(file, {bytesOf(folder / "bo.pantomo-reader")}, [&] {
            PackageReading(file).crop(0);
            mergePackage(project, file);
        });
    }
};

PANTOMO_TEST(FuzzTest)
#include "fuzz_test.moc"
