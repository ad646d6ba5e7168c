#include "core/base/loose_text.h"
#include "core/features/study/protocol_json.h"
#include "core/features/study/ratings_import.h"
#include "core/features/study/ratings_table.h"
#include "core/features/study/study_events.h"
#include "core/formats/tables/csv.h"
#include "core/stats/power.h"
#include "tests/support/test.h"

#include <format>
#include <nlohmann/json.hpp>

using namespace pantomo;

class TableExportTest : public QObject {
    Q_OBJECT

    test::Outcome exportTo(const char* folder, const QStringList& more = {}) const {
        return test::runCli(QStringList{"agreement", pathToQt(table_), "--export", pathToQt(scratch_ / folder)} + more);
    }

    test::Scratch scratch_;
    const Path table_ = scratch_ / "table.csv";

private slots:
    /// Four experts, who split evenly on the first case.
    void initTestCase() {
        std::string text = "case,patient,reader,group,condition,answer\n";
        for (int item = 0; item < 4; ++item)
            for (const char reader : {'A', 'B', 'C', 'D'})
                text += std::format("CANARY_{0}.png,CANARY {0},{1},expert,caries,{2}\n", item, reader,
                                    item == 1 || (item == 0 && reader < 'C') ? 1 : 0);
        writeFile(table_, text);
    }

    void namesNoFileOrPatientAndLogsAChangedPlan() {
        writeFile(scratch_ / "protocol.json",
                  protocolJson(protocolFor(readRatings(table_), {}), {"2026-01-02T03:04:05Z"}));
        const test::Outcome outcome = exportTo(
            "out", {"--protocol", pathToQt(scratch_ / "protocol.json"), "--ties", "present", "--resamples", "0"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        for (const char* name : {"out/ratings.csv", "out/figures.json", "out/report.html"})
            QVERIFY2(!readFile(scratch_ / name, 64 * mebibyte).contains("CANARY"), name);
        const LogEntry entry = readProtocol(scratch_ / "out/protocol.json").history.log.at(0);
        QCOMPARE(entry.kind, LogKind::Amendment);
        PANTOMO_VERIFY_CONTAINS(toQt(describeStudyEvent(entry.event)),
                                "The tie rule changed from leave_out to present.");
    }

    void leavesOtherPeoplesFiles() {
        create_directory(scratch_ / "mine");
        writeFile(scratch_ / "mine/ratings.csv", "mine");
        PANTOMO_VERIFY_CONTAINS(exportTo("mine", {"--resamples", "0"}).errors, "ratings.csv");
        QCOMPARE(readFile(scratch_ / "mine/ratings.csv", mebibyte), "mine");
        QVERIFY(!exists(scratch_ / "mine/figures.json"));
    }

    void exportsTablesThatOtherProgramsRead() {
        const PrimaryComparison arms{Group::Student, Group::Student, Standard::Labels, 0, "2", "1", Metric::Auc};
        writeFile(scratch_ / "arms.csv", ratingsCsv(simulateMrmcRatings({.readerCount = 3, .caseCount = 30}, arms, 1)));
        const Path output = scratch_ / "arms";
        const test::Outcome outcome = test::runCli({"agreement", pathToQt(scratch_ / "arms.csv"), "--json",
                                                    "--resamples", "50", "--primary", "student:2,student:1", "--metric",
                                                    "auc", "--against", "labels", "--export", pathToQt(output)});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        const auto expected = nlohmann::json::parse(outcome.output.toStdString());
        QCOMPARE(expected["primary"]["p_value"].get<double>(), expected["p_value"].get<double>());

        TableReader csv(output / "tables/mrmc.csv", {{"Comparison"}});
        TableReader workbook(output / "results.xlsx", {{"Comparison"}, {"Reader effect"}});
        for (TableReader* table : {&csv, &workbook}) {
            QVERIFY(table->next());
            QCOMPARE(parseNumber(table->cell(table->column({"Difference, lower 95% limit"}))).value(),
                     expected["interval"][0].get<double>());
        }

        // The MRMCaov table gives the same test when it is read back.
        const QByteArray mrmcAov = QByteArray::fromStdString(readFile(output / "mrmc/condition.mrmcaov.csv", mebibyte));
        QVERIFY(mrmcAov.startsWith("reader,treatment,case,patient,truth,rating\n"));
        writeFile(scratch_ / "back.csv",
                  QByteArray(mrmcAov).replace("treatment", "arm").replace("rating", "confidence").toStdString());
        const auto actual = nlohmann::json::parse(
            test::runCli({"agreement", pathToQt(scratch_ / "back.csv"), "--json"}).output.toStdString());
        QCOMPARE(actual["p_value"].get<double>(), expected["p_value"].get<double>());
        QCOMPARE(actual["arms"]["2"]["auc"]["finding"].get<double>(), expected["auc_arm_2"].get<double>());
        const QByteArray iMrmc = QByteArray::fromStdString(readFile(output / "mrmc/condition.imrmc.csv", mebibyte));
        QCOMPARE(iMrmc.count("\ntruth,"), 30);
        QCOMPARE(iMrmc.count('\n'), 1 + 30 + 3 * 2 * 30);

        const std::string caption = readFile(output / "charts/primary.caption.txt", mebibyte);
        PANTOMO_VERIFY_CONTAINS(toQt(caption), "Simulated readers");
        QVERIFY(!readFile(output / "charts/primary.svg", mebibyte).contains("Simulated readers"));
        QVERIFY(readFile(output / "charts/case-flow.svg", mebibyte).contains("Readers analysed: 3"));
    }

    void powerGrowsWithTheNumberOfCases() {
        const test::Outcome outcome = test::runCli(
            {"power", "--readers", "4", "--cases", "30,240", "--studies", "100", "--difference", "0.08", "--csv"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        const QByteArrayList lines = outcome.output.split('\n');
        QVERIFY(lines.at(2).split(',').at(2).toDouble() > lines.at(1).split(',').at(2).toDouble() + 0.2);
        QCOMPARE(test::runCli({"power", "--prevalence", "1"}).status, 1);
    }

    void theWholePanelsTiesAreListed() {
        Project project = Project::openOrCreate(scratch_ / "project");
        importAsStudy(project, readRatings(table_), "Table");
        QCOMPARE(test::runCli({"study", "cases", pathToQt(project.folder()), "--show", "ties"}).output,
                 "case,condition,A,B,C,D\nc001,caries,1,1,0,0\n");
    }
};

PANTOMO_TEST(TableExportTest)
#include "table_export_test.moc"
