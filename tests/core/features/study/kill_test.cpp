#include "core/base/installation.h"
#include "core/features/study/package.h"
#include "tests/support/study_fixture.h"

#include <QProcess>
#include <QThread>

using namespace pantomo;

/// Kills pantomo-cli, which saves answers with the desktop's own code, 200 times in all.
class KillTest : public QObject {
    Q_OBJECT

    static constexpr std::size_t taskCount = 60;

    /// A different answer for each round, so that one left over from an earlier round cannot pass.
    static Answers answersFor(int round, std::size_t position) {
        Answers answers(13, Answer::Absent);
        answers[(round + position) % answers.size()] = Answer::Present;
        return answers;
    }

    /// Returns what the program had printed. The time is counted from its first line.
    QByteArray runAndKill(const QStringList& arguments, const QByteArray& input, double longestMicroseconds) {
        QProcess process;
        process.start(pathToQt(programPath("pantomo-cli")), arguments);
        process.write(input);
        process.waitForBytesWritten();
        process.waitForReadyRead();
        QThread::usleep(static_cast<unsigned long>(random_.uniform(0, longestMicroseconds)));
        process.kill();
        process.waitForFinished();
        return process.readAllStandardOutput();
    }

    void killWhileLabelling(const QStringList& place, const std::function<std::unique_ptr<Reading>()>& reopen) {
        int interrupted = 0;
        double longest = 20000;
        for (int round = 0; round < 70; ++round) {
            QByteArray input;
            for (std::size_t position = 0; position < taskCount; ++position)
                input += builtInConditions()[(round + position) % 13].id + '\n';
            const auto confirmed = static_cast<std::size_t>(
                runAndKill(QStringList{"study", "read", "--from", "1"} + place, input, longest).count("saved"));
            const std::unique_ptr<Reading> reading = reopen();
            for (std::size_t position = 0; position < confirmed; ++position)
                QCOMPARE(reading->tasks()[position].answers, answersFor(round, position));
            interrupted += confirmed > 0 && confirmed < taskCount ? 1 : 0;
            longest *= confirmed == taskCount ? 0.6 : confirmed == 0 ? 1.5 : 1; // whatever the disk's speed
        }
        QVERIFY2(interrupted >= 20, qPrintable(QString::number(interrupted)));
    }

    Random random_{1};
    test::StudyFixture fixture_;
    std::optional<Study> study_;

private slots:
    void initTestCase() {
        StudyDesign design = fixture_.design();
        design.protocol.sampling.randomCases = taskCount;
        study_.emplace(fixture_.create(design));
    }

    void labellingInAProject() {
        killWhileLabelling({pathToQt(fixture_.project.folder()), "--reader", "Ana"},
                           [&] { return std::make_unique<ProjectReading>(*study_, study_->readerNamed("Ana").id); });
    }

    void labellingInAPackage() {
        const Path file = fixture_.scratch / "bo.pantomo-reader";
        writePackage(*study_, study_->readerNamed("Bo").id, file);
        killWhileLabelling({pathToQt(file)}, [&] { return std::make_unique<PackageReading>(file); });
    }

    void merging() {
        // The first package's line of output says that the second one's merge is starting.
        const Path first = fixture_.scratch / "cy.pantomo-reader";
        const Path file = fixture_.scratch / "di.pantomo-reader";
        const Id di = study_->readerNamed("Di").id;
        writePackage(*study_, study_->readerNamed("Cy").id, first);
        double longest = 20000;
        int interrupted = 0;
        writePackage(*study_, di, file);
        for (int round = 0; round < 60; ++round) {
            PackageFile package = PackageFile::open(file);
            Transaction transaction(package.database());
            for (std::size_t position = 0; position < taskCount; ++position)
                package.addResponse({{}, position, answersFor(round, position), 1});
            transaction.commit();
            const QByteArray output = runAndKill(
                {"study", "merge", pathToQt(fixture_.project.folder()), pathToQt(first), pathToQt(file)}, {}, longest);
            const bool confirmed = output.contains("di.pantomo-reader");
            const MergeResult rest = mergePackage(fixture_.project, file);
            QVERIFY(rest.conflicts.empty());
            QVERIFY(rest.known == taskCount || (rest.known == 0 && !confirmed)); // all of it or nothing
            const ProjectReading reading(*study_, di);
            for (std::size_t position = 0; position < taskCount; ++position)
                QCOMPARE(reading.tasks()[position].answers, answersFor(round, position));
            interrupted += confirmed ? 0 : 1;
            longest *= confirmed ? 0.8 : 1.1;
        }
        QVERIFY2(interrupted >= 10, qPrintable(QString::number(interrupted)));
        QCOMPARE(fixture_.project.database().integer("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
    }
};

PANTOMO_TEST(KillTest)
#include "kill_test.moc"
