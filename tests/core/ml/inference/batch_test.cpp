#include "core/base/folder_walk.h"
#include "core/base/installation.h"
#include "core/features/demo/data_set.h"
#include "tests/support/test.h"

#include <QProcess>
#include <nlohmann/json.hpp>

using namespace pantomo;

class BatchTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;

    QStringList getArguments(const char* output) const {
        return {"analyze", pathToQt(scratch_ / "set/images"), "--coco", pathToQt(scratch_ / output)};
    }
    std::string readOutput(const char* name) const { return readFile(scratch_ / name, 16 * mebibyte); }

    /// The complete lines in the journal of an output.
    qsizetype countRecords(const std::string& output) const {
        qsizetype count = 0;
        if (const Path directory = scratch_ / (output + ".parts"); exists(directory))
            for (const Path& file : filesUnder(directory, [](const Path&) { return true; }))
                count += std::ranges::count(readFile(file, 16 * mebibyte), '\n');
        return count;
    }

private slots:
    void initTestCase() {
        qputenv("OMP_NUM_THREADS", "1"); // the order of sums, and so the last bits, may depend on the thread count
        synth::writeDataSet(scratch_ / "set", 4000, 7, {800, 420}, noProgress);
        writeFile(scratch_ / "set/images/damaged.png", "\x89PNG\r\n\x1a\n");
        QCOMPARE(test::runCli(getArguments("whole.json")).status, 1);
        QCOMPARE(nlohmann::json::parse(readOutput("whole.json"))["images"].size(), 7U);
        QVERIFY(!exists(scratch_ / "whole.json.parts"));
    }

    void killedRunResumesWithTheSameResult() {
        QProcess process;
        process.start(pathToQt(programPath("pantomo-cli")), getArguments("killed.json"));
        QVERIFY(QTest::qWaitFor([this] { return countRecords("killed.json") >= 2; }, 120'000));
        process.kill();
        process.waitForFinished();
        const qsizetype doneCount = countRecords("killed.json");
        QVERIFY(!exists(scratch_ / "killed.json"));

        qputenv("PANTOMO_WORKER", "1"); // so that progress is reported for every file
        const test::Outcome resumed = test::runCli(getArguments("killed.json"));
        qunsetenv("PANTOMO_WORKER");
        PANTOMO_VERIFY_CONTAINS(resumed.output, QString("[0,%1]").arg(8 - doneCount));
        PANTOMO_VERIFY_CONTAINS(resumed.output, "damaged.png");
        QVERIFY(readOutput("killed.json") == readOutput("whole.json"));
    }

    void twoRanksGiveTheResultOfOneProcess() {
        QProcess launcher;
        launcher.start(MPIEXEC,
                       QStringList{"-n", "2", pathToQt(programPath("pantomo-cli"))} + getArguments("ranks.json"));
        QVERIFY(launcher.waitForFinished(300'000));
        QCOMPARE(launcher.readAllStandardError().count("damaged.png"), 1);
        QCOMPARE(launcher.exitCode(), 1);
        QVERIFY(readOutput("ranks.json") == readOutput("whole.json"));
    }

    void fileNamesCanBeOmitted() {
        test::runCli({"analyze", pathToQt(scratch_ / "set/images" / synth::fileName(4000)), "--coco",
                      pathToQt(scratch_ / "unnamed.json"), "--no-file-names"});
        const std::string text = readOutput("unnamed.json");
        QVERIFY(!text.contains("synthetic-") && !text.contains("set/"));
        QVERIFY(nlohmann::json::parse(text)["images"][0]["file_name"].get<std::string>().starts_with("radiograph-"));
    }
};

PANTOMO_TEST(BatchTest)
#include "batch_test.moc"
