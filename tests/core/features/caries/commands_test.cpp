#include "core/project/analysis/active_models.h"
#include "core/project/storage/project.h"
#include "tests/support/caries_teeth.h"

using namespace pantomo;
using nlohmann::json;

class CommandsTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;
    QString carious_ = test::drawFolder(scratch_ / "João 歯", true, 14);
    QString sound_ = test::drawFolder(scratch_ / "sound", false, 18);

    QString path(std::string_view name) const { return pathToQt(scratch_ / name); }
    test::Outcome run(const QStringList& arguments, const QString& carious = {}, const QString& sound = {}) const {
        return test::runCli(QStringList{"caries"} + arguments +
                            QStringList{"--carious", carious.isEmpty() ? carious_ : carious, "--sound",
                                        sound.isEmpty() ? sound_ : sound, "--cache", path("cache")});
    }
    test::Outcome evaluate(const QStringList& more = {}, const QString& carious = {}) const {
        return run(QStringList{"evaluate", "--network", "encoder:layer1", "--json"} + more, carious);
    }
    static json printed(const test::Outcome& outcome) {
        if (outcome.output.isEmpty())
            throw std::runtime_error(outcome.errors.toStdString());
        return json::parse(outcome.output.toStdString());
    }

    QString fitPredictor() const {
        QString predictor = path("predictor.safetensors");
        run({"fit", "--network", "encoder:layer1", "--classifier", "svm", "--out", predictor});
        return predictor;
    }

private slots:
    void initTestCase() {
        test::drawFolder(scratch_ / "new1", true, 10, 100);
        test::drawFolder(scratch_ / "new0", false, 10, 100);
    }

    void evaluatesTwoFoldersAndExports() {
        const test::Outcome outcome = evaluate({"--export", path("export"), "--patient-pattern", "^(p\\d+)_"});
        const json result = printed(outcome);
        QCOMPARE(outcome.status, 0);
        QCOMPARE(result["classifiers"].size(), std::size_t{5});
        QCOMPARE_GT(result["classifiers"]["svm"]["accuracy"].get<double>(), 0.9);
        QCOMPARE_GT(result["classifiers"]["svm"]["auc"].get<double>(), 0.95);
        const json& teeth = result["record"]["teeth"];
        for (const int other : {1, 14, 15}) // p0's other teeth
            QVERIFY(teeth[other]["fold"] == teeth[0]["fold"]);
        for (const char* name : {"tables/table3-deep.csv", "tables/table6-times.csv", "charts/figure5-fusion.pdf",
                                 "charts/figure6-svm.png", "charts/figure6-means.svg"})
            QVERIFY2(exists(scratch_ / "export" / name), name);
        PANTOMO_VERIFY_CONTAINS(toQt(readFile(scratch_ / "export/report.html", 16 * mebibyte)), "Table 5.");
        for (const char* name : {"caries.json", "predictions.csv", "report.html"})
            QVERIFY(!toQt(readFile(scratch_ / "export" / name, 16 * mebibyte)).contains("p0_"));
    }

    void theCacheChangesNothingAndMendsItself() {
        remove_all(scratch_ / "cache");
        const json first = printed(evaluate())["record"];
        const json second = printed(evaluate())["record"];
        QVERIFY(first["times"]["cached"] == 0 && second["times"]["cached"] == 32);
        QVERIFY(first["methods"] == second["methods"]);
        for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch_ / "cache"))
            if (entry.is_regular_file())
                resize_file(entry.path(), 300);
        QVERIFY(printed(evaluate())["record"]["methods"] == first["methods"]);
    }

    void namesBadImagesAndGoesOn() {
        const QString folder = test::drawFolder(scratch_ / "mixed", true, 10);
        cv::imwrite(toUtf8(scratch_ / "mixed/blank.png"), cv::Mat::zeros(40, 40, CV_8U));
        cv::imwrite(toUtf8(scratch_ / "mixed/both.png"), test::drawnTooth(false, 0));
        cv::imwrite(toUtf8(scratch_ / "mixed/copy.png"), test::drawnTooth(true, 0));
        writeFile(scratch_ / "mixed/text.png", "no image");
        const test::Outcome outcome = evaluate({}, folder);
        QCOMPARE(outcome.status, 1);
        for (const char* cause : {"blank.png: the tooth's image is blank", "both carious and sound", "text.png"})
            PANTOMO_VERIFY_CONTAINS(outcome.errors, cause);
        QVERIFY(printed(outcome)["carious"] == 10 && printed(outcome)["sound"] == 17);
    }

    void refusesWhatCannotBeCrossValidated() {
        const auto refused = [](const test::Outcome& outcome, int status, const char* cause) {
            QCOMPARE(outcome.status, status);
            QVERIFY(outcome.output.isEmpty());
            PANTOMO_VERIFY_CONTAINS(outcome.errors, cause);
        };
        refused(evaluate({}, test::drawFolder(scratch_ / "none", true, 0)), 1, "both carious and sound teeth");
        refused(evaluate({}, test::drawFolder(scratch_ / "few", true, 4)), 1, "each of 5 folds");
        refused(evaluate({}, sound_), 1, "a folder each");
        refused(evaluate({"--network", "alexnet"}), 1, "alexnet.safetensors");
        refused(evaluate({"--network", "lenet"}), 2, "resnet18");
        refused(test::runCli({"caries", "evaluate", "--carious", carious_}), 2, "--sound");
        create_directories(scratch_ / "mine");
        writeFile(scratch_ / "mine/report.html", "mine");
        refused(evaluate({"--export", path("mine")}), 1, "report.html: this file is not an earlier output");
        writeFile(scratch_ / "mine/caries.json", R"({"images": []})");
        refused(evaluate({"--export", path("mine")}), 1, "caries.json: this file is not an earlier output");
        refused(run({"score", pathToQt(test::sourcePath("resources/models/classifier.safetensors"))}), 1,
                "not a caries predictor");
    }

    void aSavedPredictorScoresNewTeeth_data() {
        QTest::addColumn<int>("unused");
        for (const char* id : {"svm", "knn", "decision_tree", "naive_bayes", "random_forest"})
            QTest::newRow(id) << 0;
    }
    void aSavedPredictorScoresNewTeeth() {
        const QString predictor = path("predictor.safetensors");
        QCOMPARE(
            run({"fit", "--network", "encoder:layer1", "--classifier", QTest::currentDataTag(), "--out", predictor})
                .status,
            0);
        const json result = printed(run({"score", predictor, "--json"}, path("new1"), path("new0")));
        QCOMPARE_GE(result["predictor"]["accuracy"].get<double>(), 0.85);
    }

    void aPredictorIsNotTestedOnWhatItLearnt() {
        const QString predictor = fitPredictor();
        QCOMPARE(evaluate({"--export", path("export")}).status, 0);
        PANTOMO_VERIFY_CONTAINS(run({"score", predictor}).errors, "trained on all of these patients");
        const test::Outcome partly = run({"score", predictor, "--json", "--export", path("export")}, {}, path("new0"));
        QCOMPARE(printed(partly)["carious"].get<int>(), 0);
        QCOMPARE(printed(partly)["sound"].get<int>(), 10);
        PANTOMO_VERIFY_CONTAINS(partly.errors, "trained on their patients");
        // Nothing stays of the evaluation that was exported there before.
        QVERIFY(!exists(scratch_ / "export/tables/table3-deep.csv"));
        QVERIFY(!exists(scratch_ / "export/charts/figure5-fusion.pdf"));
    }

    void fitReplacesOnlyAPredictor() {
        writeFile(scratch_ / "notes.txt", "mine");
        PANTOMO_VERIFY_CONTAINS(run({"fit", "--out", path("notes.txt")}).errors, "not an earlier output");
    }

    void onePatientGivesNoIntervals() {
        const test::Outcome outcome =
            run({"score", fitPredictor(), "--patient-pattern", "png"}, path("new1"), path("new0"));
        PANTOMO_VERIFY_CONTAINS(outcome.output + outcome.errors, "One patient: no intervals");
        QVERIFY(!outcome.output.contains(" to 1.000)"));
    }

    void aReplacedPredictorIsKept() {
        const Path project = Project::openOrCreate(scratch_ / "project").folder();
        QCOMPARE(test::runCli({"caries", "use", pathToQt(project), fitPredictor()}).status, 0);
        QCOMPARE(test::runCli({"caries", "use", pathToQt(project), "--none"}).status, 0);
        QCOMPARE(file_size(ActiveModels(project).listStoredFiles().at(0)),
                 file_size(scratch_ / "predictor.safetensors"));
    }

    /// The fixture learnt from other drawings. Its figures are what it gave when the format was made, right or wrong.
    void aPredictorOfFormat1StillGivesItsProbabilities() {
        const Path fixture = test::sourcePath("tests/core/features/caries/data/predictor-1.safetensors");
        const std::vector<double> found =
            printed(run({"score", pathToQt(fixture), "--json"}))["record"]["methods"][0]["probabilities"];
        PANTOMO_VERIFY_NEAR(found.front(), 0.968, 1e-3);
        PANTOMO_VERIFY_NEAR(found.back(), 0.545, 1e-3);

        const QByteArray bytes = QByteArray::fromStdString(readFile(fixture, mebibyte));
        writeFile(scratch_ / "newer", QByteArray(bytes).replace(R"(\"format\":1)", R"(\"format\":2)").toStdString());
        PANTOMO_VERIFY_CONTAINS(run({"score", path("newer")}).errors, "a newer Pantomo");
        writeFile(scratch_ / "cut", bytes.chopped(9).toStdString());
        PANTOMO_VERIFY_CONTAINS(run({"score", path("cut")}).errors, "cut short");
    }
};

PANTOMO_TEST(CommandsTest)
#include "commands_test.moc"
