#include "core/base/installation.h"
#include "tests/support/test.h"

#include <QProcess>
#include <QRegularExpression>
#include <nlohmann/json.hpp>

using namespace pantomo;

class TutorialTest : public QObject {
    Q_OBJECT

private slots:
    void everyCommandSucceeds() {
        const test::Scratch scratch;
        const QString tutorial = toQt(readFile(test::sourcePath("docs/tutorial.md"), mebibyte));
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH",
                           pathToQt(programPath("pantomo-cli").parent_path()) + ':' + environment.value("PATH"));
        QByteArray lastOutput;
        for (const QRegularExpressionMatch& block : QRegularExpression("(?s)```sh\n(.*?)```").globalMatch(tutorial)) {
            QProcess shell;
            shell.setProcessEnvironment(environment);
            shell.setWorkingDirectory(pathToQt(scratch / ""));
            shell.start("bash", {"-e", "-o", "pipefail", "-c", block.captured(1)});
            QVERIFY(shell.waitForFinished(600'000));
            QVERIFY2(shell.exitCode() == 0, block.captured(1).toUtf8() + shell.readAllStandardError());
            lastOutput = shell.readAllStandardOutput();
        }
        const nlohmann::json figures = nlohmann::json::parse(lastOutput.toStdString());
        QCOMPARE(figures.at("conditions").size(), 3U);
        QVERIFY(figures.at("conditions").at("caries").at("fleiss_kappa").is_number());
        QVERIFY(exists(scratch / "results/report.html"));
    }
};

PANTOMO_TEST(TutorialTest)
#include "tutorial_test.moc"
