#include "core/base/installation.h"
#include "core/features/study/package.h"
#include "core/features/study/teaching/class_packages.h"
#include "tests/support/web/http_client.h"
#include "tests/support/web/web_fixture.h"

#include <QProcess>
#include <QThread>
#include <future>
#include <nlohmann/json.hpp>

using namespace pantomo;

class TeachingCommandsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::WebFixture> fixture_;
    std::unique_ptr<Study> study_;

    QString getPath(std::string_view name) const { return pathToQt(fixture_->scratch / name); }
    test::Outcome runStudyCommand(const QString& name, const QStringList& arguments = {}) const {
        return test::runCli(QStringList{"study", name, pathToQt(fixture_->project.folder())} + arguments);
    }
    /// Returns Di's link.
    std::string startServerProcess(QProcess& process, const QStringList& arguments = {}) const {
        process.start(pathToQt(programPath("pantomo-cli")),
                      QStringList{"study", "serve", pathToQt(fixture_->project.folder()), "--port", "0"} + arguments);
        QByteArray output;
        while (!output.endsWith("\tDi\n") && process.waitForReadyRead(60000))
            output += process.readAllStandardOutput();
        return output.trimmed().split('\n').last().split('\t').first().toStdString();
    }

private slots:
    void init() {
        fixture_ = std::make_unique<test::WebFixture>();
        study_ = std::make_unique<Study>(fixture_->create(fixture_->makeDesign()));
    }

    void makesPortableFileNames() {
        std::vector<StudyReader> readers;
        for (const char* name : {"../a:b", "../A?b", "con", "João 歯"})
            readers.push_back({{name}});
        QVERIFY(makeReaderFileNames(readers) ==
                (std::vector<Path>{"_._a_b.html", "_._A_b (2).html", "_con.html", toPath("João 歯.html")}));
    }

    void runsClassFromListToFeedback() {
        for (const char* expert : {"Ana", "Bo", "Cy"})
            test::WebFixture::answerCases(*study_, expert, {"100", "010", "001", "000", "110", "000"});
        writeFile(fixture_->scratch / "class.csv", "Name\nEve\nFay\n");
        QCOMPARE(runStudyCommand("add-class", {getPath("class.csv")}).status, 0);
        PANTOMO_VERIFY_CONTAINS(runStudyCommand("packages", {getPath("packages")}).output,
                                "Packages written: 3. Already finished: Ana, Bo, Cy.");
        QCOMPARE(runStudyCommand("package", {"Di", getPath("Di.html")}).status, 0);
        QVERIFY(readFile(fixture_->scratch / "Di.html", mebibyte) ==
                readFile(fixture_->scratch / "packages/Di.html", mebibyte));

        const Path replies = fixture_->scratch / "replies";
        create_directories(replies / "Eve_assignment");
        nlohmann::json responses;
        const nlohmann::json data = test::parsePageData(readFile(fixture_->scratch / "packages/Eve.html", mebibyte));
        for (const nlohmann::json& item : data["cases"])
            responses.push_back(test::makePageResponse(item["tasks"][0]["token"], "100", 1));
        writeFile(replies / "Eve_assignment/renamed.txt", test::makeAnswersFile(responses));
        writePackage(*study_, study_->readerNamed("Di").id, replies / "Di.pantomo-reader");
        PackageReading(replies / "Di.pantomo-reader").answer(0, decodeAnswers("010"), 1000);
        copy_file(fixture_->scratch / "packages/Fay.html", replies / "Fay.html");
        writeFile(replies / "notes.pdf", "%PDF");
        const test::Outcome merged = runStudyCommand("merge", {pathToQt(replies)});
        QCOMPARE(merged.status, 1);
        for (const char* expected : {"New answers: 7.", "Save answers file", "Fay.html", "notes.pdf"})
            PANTOMO_VERIFY_CONTAINS(merged.output, expected);
        remove(replies / "Fay.html");
        const test::Outcome mergedAgain = runStudyCommand("merge", {pathToQt(replies)});
        QCOMPARE(mergedAgain.status, 0);
        PANTOMO_VERIFY_CONTAINS(mergedAgain.output, "Already known: 7.");

        QCOMPARE(runStudyCommand("feedback", {getPath("feedback")}).status, 1);
        study_->setClosed(true);
        PANTOMO_VERIFY_CONTAINS(runStudyCommand("grades", {getPath("grades")}).output, "6 of 6");
        PANTOMO_VERIFY_CONTAINS(runStudyCommand("feedback", {getPath("feedback")}).output, "written: 3.");
        QCOMPARE(runStudyCommand("practice", {getPath("practice.html"), "--cases", "4"}).status, 0);
        QCOMPARE(test::parsePageData(readFile(fixture_->scratch / "practice.html", mebibyte))["cases"].size(), 4);
    }

    void servesUntilTerminated() {
        QProcess process;
        const std::string link = startServerProcess(process, {"--sheet", getPath("links.html")});
        QCOMPARE(test::sendRequest(link).status, 200);
        PANTOMO_VERIFY_CONTAINS(toQt(readFile(fixture_->scratch / "links.html", mebibyte)), toQt(link));
        QCOMPARE(runStudyCommand("revoke-link", {"Di"}).status, 0);
        QCOMPARE(test::sendRequest(link).status, 404);
        const std::string path = runStudyCommand("renew-link", {"Di"}).output.trimmed().toStdString();
        QCOMPARE(test::sendRequest(link.substr(0, link.find("/r/")) + path).status, 200);
        process.terminate();
        QVERIFY(process.waitForFinished(60000));
        QCOMPARE(process.exitStatus(), QProcess::NormalExit);
        QCOMPARE(process.exitCode(), 0);
        PANTOMO_VERIFY_CONTAINS(process.readAllStandardError(), "not encrypted");
    }

    /// The benchmark does the same with 200 readers and 50 kills.
    void killLosesNoAcknowledgedAnswer() {
        const Id reader = study_->readerNamed("Di").id;
        const std::string token = study_->store().tasks(reader).front().token;
        Random random(1);
        int responseNumber = 0;
        for (int round = 0; round < 5; ++round) {
            QProcess process;
            const std::string url = startServerProcess(process) + "/answers";
            const std::size_t countBefore = study_->store().responses(reader).size();
            const auto postRevision = [&] {
                ++responseNumber;
                const std::array answers{"100", "010", "001"};
                const nlohmann::json response =
                    test::makePageResponse(token, answers[responseNumber % 3], responseNumber);
                return test::sendRequest(url, nlohmann::json{{"responses", nlohmann::json::array({response})}}.dump())
                    .status;
            };
            QCOMPARE(postRevision(), 200);
            std::future<std::size_t> acknowledgedCount = std::async(std::launch::async, [&] {
                std::size_t count = 1;
                while (postRevision() == 200)
                    ++count;
                return count;
            });
            QThread::msleep(random.below(50));
            process.kill();
            process.waitForFinished();
            const std::size_t expectedCount = countBefore + acknowledgedCount.get();
            QCOMPARE_GE(study_->store().responses(reader).size(), expectedCount);
        }
    }
};

PANTOMO_TEST(TeachingCommandsTest)
#include "commands_test.moc"
