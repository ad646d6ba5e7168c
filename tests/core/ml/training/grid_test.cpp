#include "core/base/random.h"
#include "core/formats/models/crop_set.h"
#include "core/formats/models/model_manifest.h"
#include "core/formats/models/training_journal.h"
#include "core/ml/inference/analyser.h"
#include "core/ml/training/crops/grid_job.h"
#include "tests/support/ml/tensor_checks.h"
#include "tests/support/small_recipe.h"
#include "tests/support/test.h"

#include <QProcess>
#include <csignal>
#include <opencv2/core.hpp>

using namespace pantomo;
using nlohmann::json;

class GridTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;
    Path imagenet_ = test::sourcePath("tests/core/ml/training/data/classifier.safetensors");

    /// Noise. A "spot" shows in both crops, a "rim" only in the larger, and "never" is on no tooth.
    void writeToySet(const std::string& name, std::uint64_t heldOutSeed = 1) const {
        CropSetWriter writer(scratch_ / name, 16, {{"spot", "Spot"}, {"rim", "Rim"}, {"never", "Never"}},
                             json::object());
        for (const Split split : {Split::Train, Split::Validation, Split::Test, Split::Unlabelled}) {
            Random random(split == Split::Validation || split == Split::Test ? heldOutSeed : 0,
                          static_cast<int>(split));
            for (std::uint32_t index = 0; index < (split == Split::Train ? 400 : 120); ++index) {
                const bool spot = random.chance(0.1);
                const bool rim = random.chance(0.1);
                cv::Mat less(16, 16, CV_8U);
                cv::RNG(random.next()).fill(less, cv::RNG::UNIFORM, 90, 130);
                less(cv::Rect(4, 4, 8, 8)) += spot ? 120 : 0;
                cv::Mat more = less.clone();
                more.rowRange(0, 4) -= rim ? 90 : 0;
                const std::int8_t known = index % 4 == 0 ? CropLabels::unknown : static_cast<std::int8_t>(rim);
                writer.add(split, {index / 4, index / 4, 11, {static_cast<std::int8_t>(spot), known, 0}}, less, more);
            }
        }
        writer.finish();
    }

    QStringList command(const std::string& run, const char* changes = "{}", const std::string& data = "toy") const {
        return {"train",
                "grid",
                pathToQt(scratch_ / data),
                "--out",
                pathToQt(scratch_ / run),
                "--recipe",
                pathToQt(test::writeSmallRecipe(scratch_ / (run + ".json"), changes)),
                "--imagenet",
                pathToQt(imagenet_)};
    }

    static void start(QProcess& process, const QStringList& arguments, int ranks = 0) {
        const QString program = pathToQt(programPath("pantomo-cli"));
        if (ranks == 0)
            process.start(program, arguments);
        else
            process.start(MPIEXEC, QStringList{"-n", QString::number(ranks), program} + arguments);
    }

    static void finish(const QStringList& arguments, int ranks = 0) {
        QProcess process;
        start(process, arguments, ranks);
        QVERIFY(process.waitForFinished(600'000));
        QVERIFY2(process.exitCode() == 0, process.readAllStandardError());
    }

    /// Returns once a checkpoint of the autoencoder holds some steps.
    void waitForSteps(const std::string& run) const {
        Journal journal(scratch_ / run / "journal.jsonl");
        QTRY_VERIFY_WITH_TIMEOUT((journal.update(), journal.latest().step > 0), 120'000);
    }

    std::string bytesOf(const std::string& file) const { return readFile(scratch_ / file, mebibyte); }

    /// The processes whose parent is `parent`.
    static QStringList childrenOf(const QString& parent) {
        QFile list(QString("/proc/%1/task/%1/children").arg(parent));
        return list.open(QFile::ReadOnly) ? QString(list.readAll()).split(' ', Qt::SkipEmptyParts) : QStringList();
    }

    /// In KiB, once training on so many blank crops is under way.
    double peakMemory(int crops) const {
        const std::string name = "blank" + std::to_string(crops);
        writeToySet(name);
        json description = json::parse(bytesOf(name + "/dataset.json"));
        description["splits"]["train"]["crops"] = crops;
        writeFile(scratch_ / name / "dataset.json", description.dump());
        for (const auto& [file, row] : {std::pair("train.labels", 15), {"train.less", 256}, {"train.more", 256}})
            resize_file(scratch_ / name / file, static_cast<std::uintmax_t>(row) * crops);
        QProcess process;
        start(process, command(name + "-run", R"({"autoencoder": {"epochs": 4000}})", name) << "--starts=crops");
        waitForSteps(name + "-run");
        QFile status(QString("/proc/%1/status").arg(process.processId()));
        const QString text = status.open(QFile::ReadOnly) ? status.readAll() : QString();
        process.kill();
        process.waitForFinished();
        return text.section("VmHWM:", 1).section("kB", 0, 0).toDouble();
    }

private slots:
    void initTestCase() { writeToySet("toy"); }

    void oneCommandRunsTheGridAndEachConditionTakesItsBestCell() {
        const test::Outcome outcome = test::runCli(command("whole") << "--per-condition");
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        PANTOMO_VERIFY_CONTAINS(outcome.errors, "never is left out");
        PANTOMO_VERIFY_CONTAINS(outcome.output, "Table 6");
        for (const char* file : {"table6.csv", "figure10.png", "figure10.pdf", "reconstructions-more.png"})
            QVERIFY2(file_size(scratch_ / "whole" / file) > 50, file);
        PANTOMO_VERIFY_CONTAINS(bytesOf("whole/table5.csv").c_str(), "less-crops,more-none");

        const json conditions = readManifest(scratch_ / "whole/classifier.safetensors")["conditions"];
        QCOMPARE(conditions.size(), 2U);
        for (const json& condition : conditions) {
            const auto mccs = condition["validation"].get<std::vector<double>>();
            QCOMPARE(mccs.size(), 6U);
            QCOMPARE(mccs.at(condition["cell"]), std::ranges::max(mccs));
            QCOMPARE_GT(condition["mcc"].get<double>(), 0.7);
        }
        QCOMPARE_GE(conditions[1]["cell"].get<int>(), 3); // only more context shows the rim
    }

    void aRunThatIsPausedAndKilledEndsAsAnUnbrokenOne() {
        const char* longer = R"({"autoencoder": {"epochs": 30}})";
        const QStringList cell = {"--crops=more", "--starts=crops"};
        finish(command("unbroken", longer) + cell);
        finish(command("broken", longer) + cell << "--minutes=0.001");
        QProcess process;
        start(process, command("broken", longer) + cell);
        waitForSteps("broken");
        process.kill();
        process.waitForFinished();

        ml::GridJob job;
        job.dataSet = scratch_ / "toy";
        job.recipe = toUtf8(scratch_ / "broken.json");
        job.output = scratch_ / "broken";
        job.imagenet = toUtf8(imagenet_);
        job.crops = {CropContext::More};
        job.starts = {ml::Start::Crops};
        int calls = 0;
        job.stepping = [&](std::size_t done, std::size_t total) { // within the second epoch's validation
            if (total == 60 && done == 40 && ++calls == 3)
                throw Cancelled();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, ml::trainGrid(job));
        finish(command("broken", longer) + cell);
        QVERIFY(bytesOf("broken/classifier.safetensors") == bytesOf("unbroken/classifier.safetensors"));
    }

    void twoRanksGiveTheWeightsOfOneProcessWithBothTheirBatches() {
        const char* gentle = R"({"classifier": {"epochs": 1, "learning_rate": 0.001}})";
        const QStringList cell = {"--crops=more", "--starts=crops"};
        finish(command("alone", gentle) + cell);
        finish(command("paired", gentle) + cell, 2);
        for (const char* file : {"autoencoder-more.safetensors", "more-crops.safetensors"}) {
            const double difference = test::weightDifference(scratch_ / "alone" / file, scratch_ / "paired" / file);
            qInfo("largest difference: %g", difference);
            QCOMPARE_LT(difference, 1e-5);
        }
        finish(command("reseeded", R"({"seed": 2, "classifier": {"epochs": 1, "learning_rate": 0.001}})") + cell);
        QCOMPARE_GT(test::weightDifference(scratch_ / "alone/more-crops.safetensors",
                                           scratch_ / "reseeded/more-crops.safetensors"),
                    1e-2);
    }

    void aKilledRankEndsTheRunWithAUsableCheckpoint() {
        const QStringList arguments = command("killed", R"({"autoencoder": {"epochs": 100}})")
                                      << "--crops=more" << "--starts=crops";
        finish(arguments + QStringList{"--minutes=0.001"}, 2);
        remove(scratch_ / "killed/journal.jsonl");
        QProcess launcher;
        start(launcher, arguments, 2);
        waitForSteps("killed");
        QStringList ranks = {QString::number(launcher.processId())};
        while (ranks.size() == 1)
            ranks = childrenOf(ranks.front());
        QCOMPARE(ranks.size(), 2);
        kill(ranks.back().toInt(), SIGKILL);
        QVERIFY(launcher.waitForFinished(60'000));
        QVERIFY(launcher.exitCode() != 0);

        const test::Outcome alone = test::runCli(arguments);
        QCOMPARE(alone.status, 0);
        QVERIFY2(alone.errors.contains(QRegularExpression("Resuming after step [1-9]")), qPrintable(alone.errors));
    }

    void heldOutCropsNeverReachTheAutoencoder() {
        writeToySet("other", 2);
        finish(command("other-run", "{}", "other") << "--crops=more" << "--starts=crops");
        finish(command("toy-run") << "--crops=more" << "--starts=crops");
        QCOMPARE(test::weightDifference(scratch_ / "other-run/autoencoder-more.safetensors",
                                        scratch_ / "toy-run/autoencoder-more.safetensors"),
                 0.0);
    }

    void tenTimesTheCropsNeedNoMoreMemory() {
        qputenv("ASAN_OPTIONS", qgetenv("ASAN_OPTIONS") + ":quarantine_size_mb=0"); // or freed memory would be kept
        const double few = peakMemory(46'000);
        const double many = peakMemory(460'000);
        qInfo("peak KiB: %g and %g", few, many);
        QVERIFY(few > 0 && many < 1.03 * few);
    }

    void badInputIsExplained() {
        const auto error = [&](const QStringList& arguments) { return test::runCli(arguments).errors; };
        PANTOMO_VERIFY_CONTAINS(error(command("bad", R"({"classifier": {"batch": null}})")), "'batch' is null");
        PANTOMO_VERIFY_CONTAINS(error(command("bad", R"({"network": {"side": 32}})")), "the recipe needs 32");
        PANTOMO_VERIFY_CONTAINS(error(command("bad", R"({"network": {"width": 16}})")), "for another network");
        PANTOMO_VERIFY_CONTAINS(error(command("bad") << "--conditions=spots"), "'spots' is none of");
        PANTOMO_VERIFY_CONTAINS(error(command("bad", R"({"classifier": {"epoch": 2}})")), "the key 'epoch' is unknown");
        finish(command("earlier") << "--crops=less" << "--starts=crops");
        PANTOMO_VERIFY_CONTAINS(error(command("earlier", R"({"seed": 2})")), "another recipe or other data");
        writeToySet("cut");
        resize_file(scratch_ / "cut/test.more", 100);
        PANTOMO_VERIFY_CONTAINS(error(command("bad", "{}", "cut")), "wrong length");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] {
                                    const ml::Analyser analyser(resourcePath("models/segmenter.safetensors"),
                                                                scratch_ / "earlier/autoencoder-less.safetensors");
                                }),
                                "autoencoder");
    }

    void thePaperRecipeHasThePapersValues() {
        const json recipe = json::parse(readFile(resourcePath("recipes/paper.json"), mebibyte));
        json patched = recipe;
        patched.merge_patch(json::parse(R"({
            "network": {"side": 224},
            "autoencoder": {"batch": 512, "learning_rate": 9.5e-4, "betas": [0.9, 0.95], "weight_decay": 0,
                            "epochs": 800, "warm_up_epochs": 40, "least_area": 0.2, "epoch_crops": 0},
            "classifier": {"batch": 64, "learning_rate": 1e-3, "betas": [0.9, 0.95], "weight_decay": 0, "epochs": 50,
                           "warm_up_epochs": 0, "oversampling": 10, "bce_weight": 0.5, "rotation": 10, "jitter": 0.2,
                           "shared_trunk": false, "epoch_crops": 0}})"));
        QVERIFY(patched == recipe);
        PANTOMO_VERIFY_CONTAINS(test::runCli({"train", "grid", pathToQt(scratch_ / "toy"), "--recipe=paper", "--out",
                                              pathToQt(scratch_ / "paper")})
                                    .errors,
                                "the recipe needs 224");
    }
};

PANTOMO_TEST(GridTest)
#include "grid_test.moc"
