#include "core/base/installation.h"
#include "core/features/study/lock.h"
#include "core/features/study/package.h"
#include "tests/support/study_fixture.h"

#include <QProcess>
#include <format>

using namespace pantomo;

class CommandsTest : public QObject {
    Q_OBJECT

    /// `study ACTION PROJECT REST...`; gives what it printed, or else its status and its errors.
    QString run(const QString& action, const QStringList& rest = {}) {
        const test::Outcome outcome =
            test::runCli(QStringList{"study", action, pathToQt(fixture_->project.folder())} + rest);
        return outcome.status == 0 ? outcome.output : QString("status %1: %2").arg(outcome.status).arg(outcome.errors);
    }

    QString readAs(const QString& reader, const QByteArray& input) {
        QProcess process;
        process.start(pathToQt(programPath("pantomo-cli")),
                      {"study", "read", pathToQt(fixture_->project.folder()), "--reader", reader});
        process.write(input);
        process.closeWriteChannel();
        process.waitForFinished();
        return process.readAllStandardOutput() + process.readAllStandardError();
    }

    std::unique_ptr<test::StudyFixture> fixture_;

private slots:
    void init() { fixture_ = std::make_unique<test::StudyFixture>(); }

    void runsAStudyFromStartToEnd() {
        qunsetenv("PANTOMO_PASSPHRASE");
        const QStringList design = {"Pilot",    "--conditions", "metallic_core,caries", "--expert", "Ana",
                                    "--expert", "Bo, MD",       "--include-training"};
        PANTOMO_VERIFY_CONTAINS(run("create", design + QStringList{"--dry-run"}), "Expected 95% intervals");
        PANTOMO_VERIFY_CONTAINS(run("create", design), "status 1: pantomo-cli: put the coordinator's passphrase");
        qputenv("PANTOMO_PASSPHRASE", "secret");
        PANTOMO_VERIFY_CONTAINS(run("create", design), "Cases: 6.");
        QCOMPARE(run("list"), "Pilot\n");
        const Study study = Study::named(fixture_->project, "Pilot");
        QVERIFY(isLocked(study) && acceptsPassphrase(study, "secret"));
        QCOMPARE(run("lock", {"--remove"}), "");
        QCOMPARE(run("add-reader", {"Cy", "--group", "student"}), "");
        QCOMPARE(run("remove-reader", {"Cy"}), "");
        QVERIFY(!isLocked(study));
        QCOMPARE(study.people().size(), 2U);

        const Path file = fixture_->scratch / "ana.pantomo-reader";
        QCOMPARE(run("package", {"Ana", pathToQt(file)}), "");
        PANTOMO_VERIFY_CONTAINS(run("read", {"--reader", "Ana", "--crop", pathToQt(file)}), "ana.pantomo-reader");
        PackageReading package(file);
        for (std::size_t position = 0; position < 6; ++position)
            package.answer(position, decodeAnswers("10"), 1);
        PANTOMO_VERIFY_CONTAINS(run("merge", {pathToQt(file)}), "New answers: 6.");
        const Path table = fixture_->scratch / "more.csv";
        writeFile(table, "case;reader;group;metallic_core\nc002;Bo, MD;expert;0\n");
        PANTOMO_VERIFY_CONTAINS(run("import", {pathToQt(table)}), "New answers: 1.");
        PANTOMO_VERIFY_CONTAINS(run("cases"), "\nc002,metallic_core,");

        PANTOMO_VERIFY_CONTAINS(run("amend", {"--ties", "adjudicate"}), "needs a reason");
        QCOMPARE(run("amend", {"--ties", "adjudicate", "--reason", "two experts"}), "");
        QCOMPARE(run("adjudicate", {"c002", "metallic_core", "present", "--by", "Ana"}), "");
        PANTOMO_VERIFY_CONTAINS(run("results", {"--json"}), "\"reference_positives\": 1");
        QCOMPARE(run("close"), "");
        PANTOMO_VERIFY_CONTAINS(run("show"), "Results were seen while the study was open");
        PANTOMO_VERIFY_CONTAINS(run("delete"), "status 1");
        PANTOMO_VERIFY_CONTAINS(run("show", {"--study", "Other"}), "there are: Pilot");
    }

    void runsAnAidedStudyOfAnOutsideModel() {
        fixture_->project.database().run("UPDATE radiographs SET split = ''");
        std::string rows = "radiograph,tooth,caries\n";
        for (int index = 0; index < 4; ++index)
            for (const int tooth : fdi::permanent())
                rows += std::format("CANARY-{},{},0.75\n", index, tooth);
        const QString table = pathToQt(fixture_->scratch / "mine.csv");
        writeFile(pathFromQt(table), rows);
        QCOMPARE(run("models"), "CANARY model\n");
        PANTOMO_VERIFY_CONTAINS(
            run("create", {"Aided", "--no-lock", "--cases", "3", "--conditions", "caries", "--grades", "caries",
                           "--confidence", "5", "--aided", "--washout", "0", "--model-table", "Mine=" + table,
                           "--expert", "Teacher", "--student", "Di"}),
            "Arms: unaided, aided (shows Mine). Washout: 0 days.");
        QCOMPARE(run("remove-case", {"c003"}), "");
        QCOMPARE(run("crops", {pathToQt(fixture_->scratch / "crops")}), "");
        PANTOMO_VERIFY_CONTAINS(run("import-model", {"Second", table, "--threshold", "0.8"}), "2");
        const QString teacherOutput = readAs("Teacher", "caries:2@5\ncaries:0@2\n");
        QVERIFY2(teacherOutput.endsWith("done\n") && !teacherOutput.contains("aid"), qPrintable(teacherOutput));
        const QString studentOutput = readAs("Di", "none\nnone\n") + readAs("Di", "none\nnone\n");
        QCOMPARE(studentOutput.count("aid caries present 0.75"), 2);
        QCOMPARE(run("ties", {"--by", "Zoe", "--outside"}).trimmed(),
                 "case,condition,present_votes,absent_votes,decision");
        QCOMPARE(run("exclude", {"Di", "--reason", "constant answers"}), "");
        PANTOMO_VERIFY_CONTAINS(run("show"), "Excluded: constant answers");
        QCOMPARE(run("key", {pathToQt(fixture_->scratch / "key.csv")}), "");
        QCOMPARE(run("close"), "");
        PANTOMO_VERIFY_CONTAINS(run("publish-labels"), "1 present and 1 absent");
    }

    void picksTeethFromATable() {
        const Path table = fixture_->scratch / "picks.csv";
        writeFile(table, "Radiograph,Tooth\nCANARY-1,36\nCANARY-2.png,99\n");
        const QStringList arguments = {"Picked", "--picks", pathToQt(table), "--no-lock"};
        PANTOMO_VERIFY_CONTAINS(run("create", arguments), "line 3: 'CANARY-2.png' has no tooth '99'");
        writeFile(table, "Radiograph,Tooth\nCANARY-1,36\nCANARY-2.png,11\n");
        PANTOMO_VERIFY_CONTAINS(run("create", arguments), "Cases: 2.");
    }
};

PANTOMO_TEST(CommandsTest)
#include "commands_test.moc"
