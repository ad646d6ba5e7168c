#include "core/features/agreement/charts.h"
#include "core/features/agreement/tables.h"
#include "core/features/study/ratings_import.h"
#include "core/stats/simulation.h"
#include "tests/support/ui/study_window.h"
#include "ui/agreement/agreement_workspace.h"
#include "ui/agreement/live_results.h"
#include "ui/charts/chart_view.h"
#include "ui/charts/table_view.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QDialog>
#include <QPushButton>
#include <QSpinBox>
#include <QTabBar>
#include <QTabWidget>
#include <QTableView>
#include <QXmlStreamReader>

using namespace pantomo;

class AgreementTest : public QObject {
    Q_OBJECT

    static constexpr int readersPage = 2;

    static Study readByAll(test::StudyFixture& fixture) {
        StudyDesign design = fixture.design();
        design.protocol.repeats = 2;
        design.protocol.plan = {
            .ties = TieRule::Adjudicate, .primary = PrimaryComparison(), .resamples = 200, .seed = 7};
        const Study study = fixture.create(design);
        for (const StudyReader& reader : study.people())
            test::StudyFixture::simulate(study, reader.name);
        return study;
    }
    static QString textOf(const test::StudyWindow& window, const QString& table) {
        return toQt(window.child<ResultTableView>(table)->table().plainText());
    }
    static bool isSettled(const test::StudyWindow& window) {
        return window.findChild<AgreementWorkspace*>()->live().isSettled();
    }

private slots:
    void followsAnswersFromASecondWindow() {
        test::StudyFixture fixture;
        const Study study = fixture.create(fixture.design());
        test::StudyFixture::simulate(study, "Bo");
        test::StudyFixture::simulate(study, "Cy");
        test::StudyWindow watching(fixture.project, "agreement");
        auto* pages = watching.child<QTabWidget>("resultPages");
        const QAbstractItemModelTester tester(watching.child<ResultTableView>("readersTable")->view()->model());
        PANTOMO_VERIFY_CONTAINS(watching.text("caveats"), "Provisional");
        const auto kappas = [&] {
            pages->setCurrentIndex(0);
            std::vector<double> values;
            for (const ChartPoint& point : watching.child<ChartView>("kappaChart")->chart().series.back().points)
                values.push_back(point.y);
            return values;
        };
        const auto cellOfAna = [&] {
            pages->setCurrentIndex(readersPage);
            return watching.child<ResultTableView>("readersTable")->table().rows()[0].cells[1];
        };
        const std::vector<double> before = kappas();
        QCOMPARE(cellOfAna().remark, "Undefined: nothing could be scored");

        test::StudyWindow reading(fixture.project, "study");
        reading.trigger("startReading");
        for (int count = 0; count < 12; ++count)
            reading.type(count % 2 == 0 ? "1234567\n" : "890qwe\n");
        QTRY_VERIFY_WITH_TIMEOUT(toQt(cellOfAna().text).contains(" to "), 30000); // with its interval
        QVERIFY(kappas() != before);
        test::StudyFixture::simulate(study, "Di");
        QTRY_COMPARE(
            watching.text("caveats").split("  ·  "),
            QStringList({"Only 2 patients: the intervals are too narrow", "Readers flagged as too fast or constant: 1",
                         "Includes radiographs of a model's training patients"}));
        QCOMPARE(std::ranges::count(study.history().log, LogKind::Look, &LogEntry::kind), 1);
    }

    void everyPageShowsAndEveryMarkHasCases() {
        test::StudyFixture fixture;
        readByAll(fixture);
        test::StudyWindow window(fixture.project, "agreement");
        QTRY_VERIFY_WITH_TIMEOUT(isSettled(window), 30000);
        auto* pages = window.child<QTabWidget>("resultPages");
        for (int page = 0; page < pages->count(); ++page)
            pages->setCurrentIndex(page);
        for (const ResultTableView* view : window.findChildren<ResultTableView*>())
            QVERIFY2(view->isHidden() || !view->table().rows().empty(), qPrintable(view->objectName()));
        for (const ChartView* view : window.findChildren<ChartView*>())
            for (const ChartSeries& series : view->chart().series)
                for (const ChartPoint& point : series.points)
                    QVERIFY(point.link.has_value() || series.style == ChartSeries::Style::Line ||
                            series.style == ChartSeries::Style::ThinLine || series.style == ChartSeries::Style::Guide);
        QCOMPARE(window.size(), QSize(1366, 700));

        // A count in a table is the number of the cases that it leads to.
        const Results& results = *window.findChild<AgreementWorkspace*>()->live().results();
        for (const Standard standard : {Standard::Majority, Standard::Labels}) {
            const ResultTable table = tables::confusion(results, standard);
            for (const ResultTable::Row& row : table.rows())
                for (const TableCell& cell : std::span(row.cells).subspan(3, 5))
                    QCOMPARE(std::to_string(findCases(results, std::any_cast<CaseQuery>(cell.link)).size()), cell.text);
        }
        QVERIFY(window.errors().isEmpty());
    }

    void aBarOpensItsCases() {
        test::StudyFixture fixture;
        readByAll(fixture);
        test::StudyWindow window(fixture.project, "agreement");
        QTRY_VERIFY_WITH_TIMEOUT(isSettled(window), 30000);
        window.child<QTabWidget>("resultPages")->setCurrentIndex(readersPage);
        QApplication::processEvents();
        auto* chart = window.child<ChartView>("readersChart");
        QTest::mouseClick(chart, Qt::LeftButton, {}, chart->positionOf({3, 0.2}));
        QCOMPARE(window.child("caseGallery")->windowTitle(), "Findings, errors first: Di, all conditions");
        PANTOMO_VERIFY_CONTAINS(textOf(window, "galleryAnswers"), "CANARY model");
    }

    void staysLegibleWithSixtyReaders() {
        test::StudyFixture fixture(1);
        Ratings ratings =
            simulateRatings({.cases = 40, .conditions = 4, .experts = 10, .students = 50, .prevalence = 0.3}, 1);
        for (std::size_t item = 0; item < ratings.cases().size(); ++item)
            ratings.setSeconds(20, item, 0.2);
        importAsStudy(fixture.project, ratings, "Class");
        Study::named(fixture.project, "Class").amend({.primary = PrimaryComparison(), .resamples = 200}, "Test");
        test::StudyWindow window(fixture.project, "agreement");
        QTRY_VERIFY_WITH_TIMEOUT(isSettled(window), 30000);
        PANTOMO_VERIFY_CONTAINS(window.text("primaryOutcome"), "Students");
        PANTOMO_VERIFY_CONTAINS(window.text("primaryDetail"), "Without the flagged readers");
        auto* pages = window.child<QTabWidget>("resultPages");
        QVERIFY(pages->tabBar()->sizeHint().width() <= pages->width());
        for (int page = 0; page < pages->count(); ++page) {
            pages->setCurrentIndex(page);
            QApplication::processEvents();
            if (const QString directory = qEnvironmentVariable("PANTOMO_SCREENSHOTS"); !directory.isEmpty())
                window.grab().save(directory + QString("/agreement-%1.png").arg(page));
            for (const ChartView* view : pages->currentWidget()->findChildren<ChartView*>())
                if (view->chart().x.categories.size() > 1)
                    QVERIFY2((view->positionOf({1, 0}) - view->positionOf({0, 0})).manhattanLength() >= 12,
                             qPrintable(view->objectName()));
            for (const ResultTableView* table : pages->currentWidget()->findChildren<ResultTableView*>())
                QVERIFY2(table->isHidden() || table->view()->viewport()->height() >= 3 * table->view()->rowHeight(0),
                         qPrintable(table->objectName()));
        }
        QCOMPARE(window.size(), QSize(1366, 700));

        auto* readers = window.child<ResultTableView>("readersTable");
        QTest::keySequence(readers->view(), QKeySequence::Copy);
        QCOMPARE(QGuiApplication::clipboard()->text().count('\n'), 1 + 60 + 2 + 1);
    }

    void clipboardTextIsNeverAFormula() {
        ResultTable table("Title", {"Reader", "MCC", "Ties"});
        table.addRow("=1+1\t2").figure(Estimate{-0.5, Gap::None, Interval{-1, 0}, 241}).number(-2, 0);
        QCOMPARE(table.toTabSeparatedText(), "Reader\tMCC\tTies\n'=1+1 2\t−0.500 (-1.000 to 0.000) †\t-2\n");
        PANTOMO_VERIFY_CONTAINS(toQt(table.plainText()), "† Undefined in up to 241 bootstrap resamples");
    }

    void powerDialogFillsItsTable() {
        const test::StudyFixture fixture(1);
        test::StudyWindow window(fixture.project, "agreement");
        window.trigger("showPower");
        for (QSpinBox* box : window.child("powerDialog")->findChildren<QSpinBox*>())
            box->setValue(box->minimum());
        window.child<QPushButton>("simulatePower")->click();
        QTRY_COMPARE_WITH_TIMEOUT(window.child<ResultTableView>("powerTable")->table().rows().size(), 8U, 60000);
    }

    void aStudentSeesTheirDifferencesAfterTheClose() {
        test::StudyFixture fixture;
        readByAll(fixture);
        test::StudyWindow window(fixture.project, "study");
        window.child<ResultTableView>("readers")->view()->selectRow(3);
        QVERIFY(!window.child<QAction>("showDifferences")->isEnabled());
        window.trigger("closeStudy");
        window.trigger("showDifferences");
        const std::vector<ResultTable::Row>& rows = window.child<ResultTableView>("galleryAnswers")->table().rows();
        QCOMPARE(rows.size(), 2U);
        QCOMPARE(rows[1].cells[0].text, "Di");
        QVERIFY(rows[0].cells[1].text.front() != rows[1].cells[1].text.front());
    }

    void exportReadsBackAndKeepsNamesAsText() {
        test::StudyFixture fixture(4, 2);
        Study study = readByAll(fixture);
        for (const char* name : {"=1+1", "<b>x"}) {
            study.addReader({name, Group::Student});
            test::StudyFixture::simulate(study, name);
        }
        const Path out = fixture.scratch / "João 歯";
        const test::Outcome outcome =
            test::runCli({"study", "export", pathToQt(fixture.project.folder()), pathToQt(out)});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        const auto content = [&](const Path& name) {
            return QByteArray::fromStdString(readFile(out / name, 100 * mebibyte));
        };
        QCOMPARE(test::runCli({"agreement", pathToQt(out / "ratings.csv"), "--protocol",
                               pathToQt(out / "protocol.json"), "--json"})
                     .output,
                 content("figures.json"));

        QVERIFY(content("ratings.csv").contains(",'=1+1,") && content("times.csv").contains("\n'=1+1,"));
        const QByteArray report = content("report.html");
        QVERIFY(report.contains("&lt;b&gt;x") && !report.contains("<b>") && report.contains("data:image/svg+xml"));
        for (const char* text : {"Each of 12 cases", "3 experts and 3 students", "Table 1. ", "Figure 1. ", "<nav>"})
            PANTOMO_VERIFY_CONTAINS(report, text);
        QStringList texts;
        QXmlStreamReader svg(content("charts/readers-majority.svg"));
        while (!svg.atEnd())
            if (svg.readNext() == QXmlStreamReader::Characters)
                texts << svg.text().toString();
        QVERIFY(!svg.hasError() && texts.contains("<b>x") && texts.contains("=1+1"));
        QVERIFY(content("charts/kappa.pdf").startsWith("%PDF"));
        const QImage png = QImage::fromData(content("charts/kappa.png"));
        QCOMPARE(png.width(), 1750);
        QCOMPARE(qRound(png.dotsPerMeterX() * 0.0254), 300);
        for (const auto& entry : std::filesystem::recursive_directory_iterator(out))
            if (entry.is_regular_file()) // the model's name belongs in the methods
                QVERIFY(!content(entry.path()).replace("CANARY model", "").contains("CANARY"));
    }
};

PANTOMO_TEST(AgreementTest)
#include "agreement_test.moc"
