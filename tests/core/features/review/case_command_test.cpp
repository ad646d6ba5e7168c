#include "tests/core/features/review/review_fixture.h"

#include "core/base/installation.h"

#include <QProcess>
#include <nlohmann/json.hpp>

using namespace pantomo;
using namespace pantomo::test;

namespace {

int runCliWithInput(const QStringList& arguments, const QByteArray& input) {
    QProcess process;
    process.start(pathToQt(programPath("pantomo-cli")), arguments);
    process.write(input);
    process.closeWriteChannel();
    return process.waitForFinished(60'000) ? process.exitCode() : -1;
}

} // namespace

class CaseCommandTest : public QObject {
    Q_OBJECT

private slots:
    void showAndCompareMatchTheLibrary() {
        PatientProject sample(2);
        const QString project = pathToQt(sample.project.folder());
        CaseDocument document(sample.project, 2, "Ana");
        judge(document, {11, "caries"}, Verdict::Unsure);
        QCOMPARE(runCli({"case", "sign", project, "2", "--reader", "Ana"}).status, 0);
        QCOMPARE(runCli({"case", "show", project, "2"}).output.toStdString(),
                 formatPlainText(sample.buildReport({}, 2), false));
        const auto json = nlohmann::json::parse(runCli({"case", "show", project, "2", "--json"}).output.toStdString());
        QVERIFY(json["verified"] == true && json["teeth"][0]["text"] == "Possible caries.");
        PANTOMO_VERIFY_CONTAINS(runCli({"case", "compare", project, "2"}).output,
                                "1,11,caries,New,not predicted,possible");
        PANTOMO_VERIFY_CONTAINS(runCli({"case", "compare", project, "1"}).errors, "no earlier radiograph");
        PANTOMO_VERIFY_CONTAINS(runCli({"case", "sign", project, "1", "--reader", "Ana"}).errors, "no draft");
        PANTOMO_VERIFY_CONTAINS(runCli({"case", "amend", project, "2", "--reader", "Bo"}).errors, "needs an account");
    }

    void draftIsChartedAndAnnotated() {
        PatientProject sample;
        const QString project = pathToQt(sample.project.folder());
        const auto edit = [&](const QString& command, const QStringList& arguments) {
            return runCli(QStringList{"case", command, project, "1", "--reader", "Ana"} + arguments);
        };
        PANTOMO_VERIFY_CONTAINS(
            edit("chart",
                 {"--tooth", "36", "--caries", "do", "--caries-depth", "pulp", "--unsure", "periapical_rarefaction"})
                .output,
            "Tooth 36: Caries (occlusal, distal, reaching the pulp); possible periapical radiolucency.");
        PANTOMO_VERIFY_CONTAINS(edit("annotate", {"--add", "length", "--points", "100,30,130,70"}).output,
                                "[1] Length: 50 pixels");
        PANTOMO_VERIFY_CONTAINS(edit("write", {"--impression", "Deep caries."}).output, "Deep caries.");
        QVERIFY(!edit("write", {"--impression", ""}).output.contains("Deep caries."));
        const auto json = nlohmann::json::parse(runCli({"case", "show", project, "1", "--json"}).output.toStdString());
        QVERIFY(json["charting"][0]["caries"] == "OD" && json["charting"][0]["caries-depth"] == "pulp");
        QVERIFY(json["charting"][0]["verdicts"]["periapical_rarefaction"] == "unsure");

        const Review draft = ReviewStore(sample.project).load(1, "Ana");
        PANTOMO_VERIFY_CONTAINS(edit("chart", {"--tooth", "36", "--angulation", "horizontal"}).errors, "third molar");
        PANTOMO_VERIFY_CONTAINS(edit("chart", {"--tooth", "36", "--present", "missing"}).errors, "does not apply");
        PANTOMO_VERIFY_CONTAINS(edit("chart", {"--tooth", "36", "--filling", "MX"}).errors, "not a list of surfaces");
        PANTOMO_VERIFY_CONTAINS(edit("annotate", {"--add", "angle", "--points", "1,1,2,2"}).errors, "3 for an angle");
        QVERIFY(ReviewStore(sample.project).load(1, "Ana") == draft);
    }

    void signingWithAnAccountNeedsItsPassphrase() {
        PatientProject sample;
        const QString project = pathToQt(sample.project.folder());
        CaseDocument(sample.project, 1, "Ana").setField("grade", field::quality, "excellent");
        QCOMPARE(runCliWithInput({"accounts", "add", project, "Ana", "--role", "consultant"}, "correct horse\n"), 0);
        QCOMPARE(runCliWithInput({"case", "sign", project, "1", "--reader", "Ana"}, "wrong horse\n"), 1);
        QCOMPARE(sample.getStatus(), CaseStatus::InProgress);
        QCOMPARE(runCliWithInput({"case", "sign", project, "1", "--reader", "Ana"}, "correct horse\n"), 0);
        QCOMPARE(sample.getStatus(), CaseStatus::Signed);
    }
};

PANTOMO_TEST(CaseCommandTest)
#include "case_command_test.moc"
