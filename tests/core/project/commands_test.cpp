#include "core/base/installation.h"
#include "core/features/demo/data_set.h"
#include "core/formats/annotations/coco.h"
#include "core/imaging/png_file.h"
#include "core/imaging/synthetic/panoramic.h"
#include "core/project/analysis/engine.h"
#include "core/project/storage/case_store.h"
#include "tests/support/test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace pantomo;

class CommandsTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;
    const Path folder_ = scratch_ / "João 歯";

private slots:
    void initTestCase() {
        create_directory(folder_);
        writePng(folder_ / "good.png", synth::drawPanoramic(502).pixels);
        writeFile(folder_ / "cut.png", readFile(folder_ / "good.png", 16 * mebibyte).substr(0, 50000));
    }

    void usageHasItsOwnStatus() {
        PANTOMO_VERIFY_CONTAINS(test::runCli({"--version"}).output, "Pantomo 0.");
        PANTOMO_VERIFY_CONTAINS(test::runCli({"--help"}).output, "analyze");
        PANTOMO_VERIFY_CONTAINS(test::runCli({"train", "classifier", "--help"}).output, "--tooth-labels");
        for (const QStringList& arguments :
             {QStringList(), {"paint"}, {"analyze", "a.png"}, {"train", "segmenter", "--out", "m"}})
            QCOMPARE(test::runCli(arguments).status, 2);
    }

    void analyzeNamesABadFileAndWritesTheRest() {
        const test::Outcome outcome =
            test::runCli({"analyze", pathToQt(folder_), "--coco", pathToQt(scratch_ / "out.json")});
        QCOMPARE(outcome.status, 1);
        QCOMPARE(outcome.output, "");
        PANTOMO_VERIFY_CONTAINS(outcome.errors, "cut.png");

        const std::vector<CocoImage> images = readCoco(scratch_ / "out.json");
        QCOMPARE(images.size(), 1U);
        QVERIFY(equivalent(images[0].file, folder_ / "good.png"));
        const Analysis direct = Engine().analyse(folder_ / "good.png");
        QCOMPARE_GE(direct.teeth.size(), 20U);
        QVERIFY(std::ranges::equal(images[0].analysis.teeth, direct.teeth, {}, &Tooth::mask, &Tooth::mask));

        const auto coco =
            QJsonDocument::fromJson(QByteArray::fromStdString(readFile(scratch_ / "out.json", 16 * mebibyte)));
        const QJsonValue conditions = coco["annotations"][0]["conditions"];
        QCOMPARE(conditions["caries"]["probability"].toDouble(), direct.teeth[0].prediction("caries")->probability);
        QVERIFY(conditions["caries"]["positive"].isBool());
        QVERIFY(conditions["prolonged_retention"].isUndefined());
    }

    void analyzeNeverOverwritesARadiograph() {
        const QString image = pathToQt(folder_ / "good.png");
        const auto size = file_size(folder_ / "good.png");
        QCOMPARE(test::runCli({"analyze", image, "--coco", image}).status, 1);
        QCOMPARE(file_size(folder_ / "good.png"), size);
    }

    void analyzeKeepsAnEarlierResultWhenNothingCouldBeRead() {
        writeFile(scratch_ / "earlier.json", "kept");
        QCOMPARE(test::runCli({"analyze", "mistyped.png", "--coco", pathToQt(scratch_ / "earlier.json")}).status, 1);
        QCOMPARE(readFile(scratch_ / "earlier.json", mebibyte), "kept");
    }

    void importAnalysesEachRadiographOnce() {
        const QStringList arguments = {"import", pathToQt(scratch_ / "project"), pathToQt(folder_)};
        const test::Outcome first = test::runCli(arguments);
        QCOMPARE(first.status, 1);
        PANTOMO_VERIFY_CONTAINS(first.errors, "cut.png");
        PANTOMO_VERIFY_CONTAINS(test::runCli(arguments).output, "added: 0. Already in the project: 1.");
        Project project = Project::open(scratch_ / "project");
        const CaseStore cases(project);
        QCOMPARE(cases.radiographs().size(), 1U);
        QCOMPARE_GE(cases.modelAnalysis(cases.radiographs()[0].id).value().teeth.size(), 20U);
    }

    void theEngineOutlivesABadRequest() {
        Engine engine;
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { engine.analyse(folder_ / "missing\n.png"); }), "missing");
        QCOMPARE_GE(engine.model().conditions.size(), 3U);
    }

    void noCommandWritesOverSomebodysFile() {
        const Path mine = scratch_ / "mine.json";
        writeFile(mine, "my labels");
        PANTOMO_VERIFY_CONTAINS(test::runCli({"train", "segmenter", "--labelled", "a", "--out",
                                              pathToQt(scratch_ / "m"), "--journal", pathToQt(mine)})
                                    .errors,
                                "not a training journal");
        for (const QStringList& command : {QStringList{"analyze", pathToQt(folder_ / "good.png"), "--coco"},
                                           {"train", "segmenter", "--labelled", "a", "--out"}})
            PANTOMO_VERIFY_CONTAINS(test::runCli(command + QStringList{pathToQt(mine)}).errors,
                                    "not an earlier output");
        copy_file(resourcePath("models/segmenter.safetensors"), scratch_ / "model");
        const QString model = pathToQt(scratch_ / "model");
        PANTOMO_VERIFY_CONTAINS(
            test::runCli({"train", "classifier", "--labelled", "absent.json", "--out", model}).errors,
            "not an earlier output");
        PANTOMO_VERIFY_CONTAINS(
            test::runCli({"train", "segmenter", "--labelled", "absent.json", "--out", model}).errors,
            "not an earlier output");
    }
};

PANTOMO_TEST(CommandsTest)
#include "commands_test.moc"
