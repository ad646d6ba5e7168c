#include "core/project/import/import_radiograph.h"
#include "tests/core/project/import/labels/label_fixture.h"

using namespace pantomo;
using namespace pantomo::test;

class ImageResolverTest : public QObject {
    Q_OBJECT

private slots:
    void embeddedImagePrecedesRadiographOfSameName() {
        LabelFixture fixture;
        const std::string png = readFile(fixture.writeImage("other.png", 9), mebibyte);
        const nlohmann::json document = {{"imagePath", "case1.png"},
                                         {"imageData", QByteArray::fromStdString(png).toBase64().toStdString()},
                                         {"shapes", {LabelFixture::makeShape("46", sampleBox(46))}}};
        QVERIFY(fixture.import({fixture.writeText("labels.json", document.dump())}).isClean());
        QCOMPARE(fixture.getTeeth(1).size(), 30U);
        QCOMPARE(fixture.getTeeth(2), std::vector{46});
        QCOMPARE(fixture.cases.radiograph(2).name, "case1.png");
    }

    void subdirectoriesSeparateEqualNames() {
        LabelFixture fixture;
        const Id first = importRadiograph(fixture.project, fixture.writeImage("archive/p1/pano.png", 1)).id;
        const Path coco = fixture.writeCoco("labels/a.json", {"p1/pano.png", "p2\\pano.png"}, {16, 36});
        QCOMPARE(fixture.import({coco}).getCount(LabelFixture::Unit::Radiograph, LabelFixture::Outcome::Failed), 2U);
        fixture.import({.source = coco, .images = fixture.scratch / "archive"});
        PANTOMO_VERIFY_CONTAINS(fixture.errors, "p2/pano.png: the image is not there");
        QCOMPARE(fixture.getTeeth(first), std::vector{16});

        fixture.writeImage("archive/p2/pano.png", 2);
        QVERIFY(fixture.import({.source = coco, .images = fixture.scratch / "archive"}).isClean());
        QCOMPARE(fixture.getTeeth(first), std::vector{16});
        QCOMPARE(fixture.getTeeth(first + 1), std::vector{36});
    }

    void twoLabelFilesNeverShareAnImageByName() {
        LabelFixture fixture;
        fixture.writeImage("scans/pano.png", 1);
        fixture.writeLabelMe({LabelFixture::makeShape("16", sampleBox(16))}, "set/a/pano.json", "pano.png");
        fixture.writeLabelMe({LabelFixture::makeShape("36", sampleBox(36))}, "set/b/pano.json", "pano.png");
        const ImportSummary summary =
            fixture.import({.source = fixture.scratch / "set", .images = fixture.scratch / "scans"});
        QCOMPARE(summary.getCount(LabelFixture::Unit::Shape, LabelFixture::Outcome::Failed), 2U);
        QCOMPARE(fixture.cases.radiographs().size(), 1U);
    }

    void nameMustFitExactlyOneImageOfStatedSize() {
        LabelFixture fixture;
        fixture.writeImage("set/images/small/a.png", 1, {90, 40});
        fixture.writeImage("set/images/large/a.png", 2);
        const Path coco = fixture.writeCoco("set/a.json", {"a.png"}, {16});
        QVERIFY(fixture.import({coco}).isClean());
        QCOMPARE(fixture.cases.radiographs().size(), 2U);
        fixture.writeImage("set/images/other/a.png", 3);
        fixture.import({coco});
        PANTOMO_VERIFY_CONTAINS(fixture.errors, "several different images");
    }

    void storagePathsResolveBesideLabelFile_data() {
        QTest::addColumn<QString>("stated");
        for (const char* stated : {"/data/upload/3/scan 1.png", "/data/upload/3/scan%201.png",
                                   "../../label-studio/media/upload/3/scan 1.png", "C:\\scans\\scan 1.png",
                                   "/data/local-files/?d=clinic/scan%201.png", "s3://bucket/scan%201.png?signature=1"})
            QTest::newRow(stated) << stated;
    }
    void storagePathsResolveBesideLabelFile() {
        QFETCH(QString, stated);
        LabelFixture fixture;
        fixture.writeImage("export/images/scan 1.png", 1);
        fixture.import({fixture.writeCoco("export/result.json", {stated.toStdString()}, {36})});
        QCOMPARE(fixture.errors, "");
        QCOMPARE(fixture.getTeeth(2), std::vector{36});
    }

    void imageIsFoundInSplitDirectoryBesideAnnotations() {
        LabelFixture fixture;
        fixture.writeImage("set/train2017/a.png", 1);
        fixture.import({fixture.writeCoco("set/annotations/instances_train2017.json", {"a.png"}, {36})});
        QCOMPARE(fixture.getTeeth(2), std::vector{36});
    }

    void resultFileNamePrecedesImageId() {
        LabelFixture fixture;
        const std::vector<std::string> names = {"1.png", "2.png", "scan_c.png"};
        for (const std::string& name : names)
            importRadiograph(fixture.project, fixture.writeImage(name, name.front()));
        const ImportSummary summary = fixture.import({fixture.writeText("results.json", R"([
            {"image_id": 1, "file_name": "1.png", "category_id": 46, "bbox": [40, 22, 18, 52], "score": 0.9},
            {"image_id": "scan_c", "category_id": 21, "bbox": [504, 22, 18, 52], "score": 0.9},
            {"image_id": "scan_c", "category_id": 36, "bbox": [704, 22, 18, 52], "score": 0.1}])"),
                                                      fixture.writeCoco("test.json", names, {}),
                                                      {},
                                                      "other"});
        QCOMPARE(fixture.getTeeth(2), std::vector{46});
        QVERIFY(!fixture.cases.modelAnalysis(3));
        QCOMPARE(fixture.getTeeth(4), std::vector{21});
        QCOMPARE(summary.getCount(LabelFixture::Unit::Shape, LabelFixture::Outcome::Skipped), 1U);
    }

    void roboflowPathsAndAbsentSplit_data() {
        QTest::addColumn<QString>("prefix");
        for (const char* prefix : {"../", "teeth-1/", "/content/datasets/teeth-1/"})
            QTest::newRow(prefix) << prefix;
    }
    void roboflowPathsAndAbsentSplit() {
        QFETCH(QString, prefix);
        LabelFixture fixture;
        for (const std::string split : {"train", "valid"}) {
            fixture.writeImage("teeth-1/" + split + "/images/a.png", split.front());
            fixture.writeText("teeth-1/" + split + "/labels/a.txt", "0 0.8 0.6 0.04 0.3\n");
        }
        const QString yaml =
            QString("train: %1train/images\nval: %1valid/images\ntest: %1test/images\nnames: ['36']").arg(prefix);
        const ImportSummary summary = fixture.import({fixture.writeText("teeth-1/data.yaml", yaml.toStdString())});
        QCOMPARE(fixture.errors, "");
        QCOMPARE(fixture.cases.radiograph(3).split, "validation");
        PANTOMO_VERIFY_CONTAINS(toQt(summary.formatText()),
                                "a split is listed but is not there (" + prefix + "test/images)");
    }

    void yoloWithoutDataYaml() {
        LabelFixture fixture;
        fixture.writeImage("set/images/a.png", 1);
        fixture.writeText("set/labels/a.txt", "1 0.8 0.6 0.04 0.3\n");
        fixture.writeText("set/labels/orphan.txt", "1 0.8 0.6 0.04 0.3\n");
        const QString unnamed = toQt(fixture.import({fixture.scratch / "set"}).formatText());
        PANTOMO_VERIFY_CONTAINS(unnamed, "'class 1' is not mapped");
        PANTOMO_VERIFY_CONTAINS(unnamed, "labels/orphan.txt");
        fixture.writeText("set/classes.txt", "35\r\n36\r\n");
        fixture.import({fixture.scratch / "set"});
        QCOMPARE(fixture.getTeeth(2), std::vector{36});
    }

    void cocoDirectoryHasOneFileForEachSplit() {
        LabelFixture fixture;
        for (const std::string split : {"test", "train"}) {
            fixture.writeImage("set/" + split + "/a.png", split[1]);
            fixture.writeCoco("set/" + split + "/_annotations.coco.json", {"a.png"}, {split == "test" ? 16 : 36});
        }
        QVERIFY(fixture.import({fixture.scratch / "set"}).isClean());
        QCOMPARE(fixture.cases.radiograph(2).split, "test");
        QCOMPARE(fixture.getTeeth(3), std::vector{36});
    }

    void mirrorCautionReachesSummary() {
        LabelFixture fixture;
        RadiographRecord record = fixture.cases.radiograph(1);
        record.mirrored = true;
        fixture.cases.updateImage(record);
        PANTOMO_VERIFY_CONTAINS(toQt(fixture.import({fixture.writeCoco("a.json", {"case1.png"}, {36})}).formatText()),
                                "mirrors this image");
    }
};

PANTOMO_TEST(ImageResolverTest)
#include "image_resolver_test.moc"
